// What a step is made of. Every path is relative to the root, which is the working directory.
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { symlinkSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { parseDepfile } from "../../src/depfile.ts";
import { Failure, run } from "../process.ts";
import { forget, isUpToDate, record } from "./ledger.ts";

/** The default export of each file in steps/. */
export interface Step {
  /** The steps, by file name, that must finish first. */
  after?: string[];
  run(): Promise<unknown>;
}

export interface Task {
  output: string;
  inputs: string[];
  /** Whatever else decides the output, such as flags. */
  recipe?: unknown;
  /** Writes the output under a temporary name. It may return files that it turned out to depend on. */
  make(temporary: string): Promise<string[] | void> | string[] | void;
}

export const cxx = process.env.CXX || "clang++-19";

let freeSlots = availableParallelism();
const waiting: (() => void)[] = [];

async function inSlot(work: () => Promise<void>): Promise<void> {
  if (freeSlots > 0) freeSlots--;
  else await new Promise<void>((resolve) => waiting.push(resolve));
  try {
    await work();
  } finally {
    const next = waiting.shift();
    if (next) next();
    else freeSlots++;
  }
}

/** Makes a file unless it is up to date, and returns its path. The file appears whole or not at all. */
export async function task({ output, inputs, recipe: settings, make }: Task): Promise<string> {
  const recipe = JSON.stringify([inputs, settings]);
  if (isUpToDate(output, recipe)) return output;
  await inSlot(async () => {
    console.log(`  ${output}`);
    mkdirSync(dirname(output), { recursive: true });
    const temporary = `${output}.tmp`;
    // A killed build may have left one.
    rmSync(temporary, { force: true });
    const started = Date.now();
    try {
      const discovered = (await make(temporary)) ?? [];
      renameSync(temporary, output);
      record(output, recipe, started, [...inputs, ...discovered], [output]);
    } catch (error) {
      throw error instanceof Failure ? new Failure(`cannot make ${output}: ${error.message}`) : error;
    } finally {
      rmSync(temporary, { force: true });
    }
  });
  return output;
}

/** Makes a file with a program that takes `-o FILE`. */
export function command(output: string, inputs: string[], [program, ...args]: string[]): Promise<string> {
  const make = (temporary: string) => run([program, "-o", temporary, ...args]);
  return task({ output, inputs, recipe: [program, args], make });
}

/** Compiles one source with clang, and again whenever a file that it includes changes. */
export function compile(output: string, source: string, flags: string[], compiler = cxx): Promise<string> {
  return task({
    output,
    inputs: [source],
    recipe: [compiler, flags],
    async make(temporary) {
      const depfile = join("build/deps", `${output}.d`);
      mkdirSync(dirname(depfile), { recursive: true });
      await run([compiler, ...flags, "-MMD", "-MF", depfile, "-c", source, "-o", temporary]);
      return parseDepfile(readFileSync(depfile, "utf8"));
    },
  });
}

/** Writes text to a file, which is executable if it starts with `#!`. */
export function textFile(output: string, text: string): Promise<string> {
  const mode = text.startsWith("#!") ? 0o755 : 0o644;
  return task({ output, inputs: [], recipe: text, make: (temporary) => writeFileSync(temporary, text, { mode }) });
}

export function symlink(output: string, target: string): Promise<string> {
  // A copy has the link's contents, so the ledger alone would take it for the link.
  if (lstatSync(output, { throwIfNoEntry: false })?.isFile()) forget(output);
  return task({ output, inputs: [], recipe: target, make: (temporary) => symlinkSync(target, temporary) });
}

/** The files at any depth under a folder whose paths match, in a fixed order. */
export function filesUnder(folder: string, pattern: RegExp): string[] {
  if (!existsSync(folder)) return [];
  const paths = readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? filesUnder(path, pattern) : [path];
  });
  return paths.filter((path) => pattern.test(path)).sort();
}
