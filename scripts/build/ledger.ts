import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

const path = "build/ledger-1.json";

interface Contents {
  /** Each file's hash, with the size and times that it had, so that an untouched file is not read again. */
  files: Record<string, { stamp: string; hash: string }>;
  /** Each finished task's recipe, and the hashes of the files that it read and wrote. */
  tasks: Record<string, { recipe: string; hashes: Record<string, string> }>;
}

const contents: Contents = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : { files: {}, tasks: {} };

function hashOf(file: string): string {
  const stat = statSync(file, { throwIfNoEntry: false });
  if (!stat) return "absent";
  const stamp = `${stat.size} ${stat.mtimeMs} ${stat.ctimeMs}`;
  if (contents.files[file]?.stamp !== stamp) {
    contents.files[file] = { stamp, hash: createHash("sha1").update(readFileSync(file)).digest("base64") };
  }
  return contents.files[file].hash;
}

export function isUpToDate(task: string, recipe: string): boolean {
  const last = contents.tasks[task];
  return last?.recipe === recipe && Object.entries(last.hashes).every(([file, hash]) => hashOf(file) === hash);
}

export function forget(task: string): void {
  delete contents.tasks[task];
}

/** Notes a finished task, unless one of its inputs was edited while it ran. */
export function record(task: string, recipe: string, started: number, inputs: string[], outputs: string[]): void {
  const edited = inputs.some((file) => Math.floor(statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? 0) > started);
  const hashes = Object.fromEntries([...inputs, ...outputs].map((file) => [file, hashOf(file)]));
  contents.tasks[task] = { recipe: edited ? "" : recipe, hashes };
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, JSON.stringify(contents));
  renameSync(`${path}.${process.pid}`, path);
}
