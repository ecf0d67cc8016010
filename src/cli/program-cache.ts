// Builds a source file into an executable, unless the cache has it.
import { accessSync, constants, existsSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, extname, join, resolve } from "node:path";
import { buildCircumstances } from "../cache/circumstances.ts";
import { ifUsable } from "../cache/folder.js";
import { CacheEntry, type Made } from "../cache/index.ts";
import { root } from "../root.ts";
import { runAttached } from "./child.ts";
import { Failure, QuietExit } from "./failure.ts";

/** A cache may have lost its files' modes, or lie where nothing may run. */
function canRun(path: string): boolean {
  const check = (): boolean => {
    accessSync(path, constants.X_OK);
    return true;
  };
  return ifUsable(check) ?? false;
}

async function build(args: readonly string[], path: string): Promise<Made<undefined>> {
  const list = `${path}.json`;
  const command = [join(root, "bin/hipcc"), ...args, `--rosehip-list-inputs=${list}`, "-o", path];
  const status = await runAttached(process.execPath, command, { stdio: ["ignore", 2, 2] });
  if (status !== 0) throw new QuietExit(status);
  if (!existsSync(path)) throw new Failure("with these flags hipcc builds no program");
  return { path, inputs: JSON.parse(readFileSync(list, "utf8")).inputs };
}

/** The linker would take it for an input, and its error would name no cause. */
function isProgram(path: string): boolean {
  return !/\.(o|so)(\.|$)/.test(basename(path)) && readFileSync(path).toString("latin1", 0, 4) === "\x7fELF";
}

/** Returns the executable's path. The compiler's diagnostics go to this terminal. */
export async function buildProgram(source: string, flags: string[] = []): Promise<string> {
  if (!statSync(source, { throwIfNoEntry: false })?.isFile()) throw new Failure(`${source} is not a file`);
  const ownFlag = flags.find((flag) => /^-([cSE]$|o|M)/.test(flag));
  if (ownFlag) throw new Failure(`${ownFlag} has no place after ${source}, since rosehip chooses hipcc's output`);
  const args = [/^[-@]/.test(source) ? resolve(source) : source, ...flags];
  const entry = new CacheEntry("programs-2", [args, process.cwd(), buildCircumstances(args)]);
  const found = entry.find();
  if (found && canRun(found.path)) return found.path;
  if (isProgram(source)) {
    throw new Failure(`${source} is a program, not a source file. To check or profile a program, put -- before it`);
  }

  const scratch = mkdtempSync(join(tmpdir(), "rosehip-run-"));
  process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
  // A file's name has at most 255 bytes.
  const built = join(scratch, basename(source, extname(source)).slice(0, 50));
  const { path } = await entry.fill(() => build(args, built));
  return canRun(path) ? path : built;
}
