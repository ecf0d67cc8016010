/** Keeps unfinished files out of the user's sight. */
import { existsSync, mkdtempSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { CompileError } from "../errors.ts";

/** A folder for intermediate files, removed when the process exits. */
export class Scratch {
  readonly folder = mkdtempSync(join(tmpdir(), "rosehip-"));
  private files = 0;

  constructor() {
    process.on("exit", () => rmSync(this.folder, { recursive: true, force: true }));
  }

  /** A new path that ends like `name`, so that a tool's messages stay recognisable. */
  path(name: string): string {
    return join(this.folder, `${this.files++}-${basename(name).slice(-100)}`);
  }

  write(name: string, contents: Uint8Array | string): string {
    const path = this.path(name);
    writeFileSync(path, contents);
    return path;
  }
}

/** Replaces the file at `path` in one step, so that a reader or a killed build never sees half of it. */
export function writeOutput(path: string, contents: Uint8Array | string): void {
  if (path === "-") {
    process.stdout.write(contents);
    return;
  }
  const unfinished = `${path}.${process.pid}.tmp`;
  try {
    // Renaming would replace a device such as /dev/null.
    if (existsSync(path) && !statSync(path).isFile()) return writeFileSync(path, contents);
    writeFileSync(unfinished, contents);
    renameSync(unfinished, path);
  } catch (error) {
    rmSync(unfinished, { force: true });
    throw new CompileError(`cannot write '${path}': ${(error as Error).message.replace(/,.*/s, "")}`);
  }
}
