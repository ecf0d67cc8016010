/**
 * Files on disk that are costly to make. An entry appears whole, under a name that stands for all
 * that it was made from, so parallel and killed builds need no locks.
 */
import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { cacheFolder } from "../../root.ts";
import { writeOutput } from "./scratch.ts";

/** What a build has used this recently may still be in use. */
const inUseMs = 10 * 60 * 1000;

function hashOf(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 32);
}

function stampOf(path: string): unknown {
  const status = statSync(path, { throwIfNoEntry: false });
  return [path, status?.size, status?.mtimeMs];
}

/** Writes an entry to `path`, and gives the files that it read. Giving nothing keeps the entry out of the cache. */
export type Maker = (path: string) => Promise<readonly string[] | undefined>;

export class Cache {
  private readonly folder: string;

  /** `name` carries the version of the entries' format. */
  constructor(
    name: string,
    private readonly maxBytes: number,
  ) {
    this.folder = join(cacheFolder(), name);
  }

  /** The entry's path, or undefined if there is no usable cache or `make` declined. */
  async get(settings: unknown, make: Maker): Promise<string | undefined> {
    try {
      return this.find(settings) ?? (await this.add(hashOf(settings), make));
    } catch (error) {
      if (error instanceof Error && "syscall" in error) return undefined;
      throw error;
    }
  }

  private pathOf(key: string, inputs: readonly string[]): string {
    return join(this.folder, `${key}-${hashOf(inputs.map(stampOf))}`);
  }

  /** The entry's path, if there is one whose inputs are unchanged. */
  find(settings: unknown): string | undefined {
    const key = hashOf(settings);
    try {
      const inputList = join(this.folder, `${key}.inputs`);
      const entry = this.pathOf(key, readFileSync(inputList, "utf8").split("\0"));
      const now = new Date();
      for (const path of [entry, inputList]) utimesSync(path, now, now);
      return entry;
    } catch {
      return undefined;
    }
  }

  private async add(key: string, make: Maker): Promise<string | undefined> {
    mkdirSync(this.folder, { recursive: true });
    this.trim();
    const unfinished = join(this.folder, `${randomUUID()}.tmp`);
    try {
      const started = Date.now();
      const inputs = await make(unfinished);
      // An input that changed meanwhile would get its new stamp with its old contents.
      if (!inputs || inputs.some((path) => Math.floor(statSync(path).ctimeMs) > started)) return undefined;
      const entry = this.pathOf(key, inputs);
      renameSync(unfinished, entry);
      writeOutput(join(this.folder, `${key}.inputs`), inputs.join("\0"));
      return entry;
    } finally {
      rmSync(unfinished, { force: true });
    }
  }

  /** Deletes the least recently used files that are over the limit. */
  private trim(): void {
    const files = readdirSync(this.folder).flatMap((name) => {
      const status = statSync(join(this.folder, name), { throwIfNoEntry: false });
      return status ? [{ name, bytes: status.size, used: status.mtimeMs }] : [];
    });
    let total = 0;
    for (const { name, bytes, used } of files.sort((a, b) => b.used - a.used)) {
      total += bytes;
      if (total > this.maxBytes && Date.now() - used > inUseMs) rmSync(join(this.folder, name), { force: true });
    }
  }
}
