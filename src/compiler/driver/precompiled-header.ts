/**
 * Parsing the standard library and our headers takes most of a small file's build, and is the same
 * for most files. So each pass starts from a precompiled header, cached for each set of flags.
 */
import { existsSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parseDepfile } from "../../depfile.ts";
import { root } from "../../root.ts";
import { ToolFailure } from "../errors.ts";
import { Cache } from "./cache.ts";
import { splitFlags, type Flag } from "./flag-kinds.ts";
import type { Scratch } from "./scratch.ts";
import { findClang, runTool } from "./tools.ts";

const maxCacheBytes = 512 << 20;

/** One run of clang over a HIP source. */
export interface ClangPass {
  /** Ours, which choose the target and the headers. */
  readonly flags: readonly string[];
  readonly userFlags: readonly string[];
  /** What to write, and where. */
  readonly step: readonly string[];
  readonly source: string;
}

const headerFolder = /^(-I|-isystem|-idirafter|-iquote|--include-directory=?)/;
const headersWeUse = ["hip/host_defines.h", "stdlib.h", "math.h", "cmath", "features.h"];

/** Whether a flag could change what our headers or the standard library's mean. */
function affectsHeaders({ name, words }: Flag): boolean {
  const text = words.join("");
  // The headers look only at reserved names, and at these.
  if (/^-[DU]/.test(name)) return !/^-[DU](?!NDEBUG|HIP|CUDA|ROSEHIP)[A-Z]\w*(=|$)/.test(text);
  if (name.startsWith("-include")) return text.startsWith("-includehip/");
  if (headerFolder.test(name)) {
    const folder = text.replace(headerFolder, "");
    const isOurs = existsSync(folder) && realpathSync(folder) === join(root, "include");
    return !isOurs && headersWeUse.some((header) => existsSync(join(folder, header)));
  }
  return !/^(-W(?!p,-[DUI]|(no-)?deprecated$)|-R|-M|-mllvm|-w$|-v$|-pedantic|-f(no-)?(color-)?diagnostics)/.test(name);
}

const blankOrComment = String.raw`\s|//[^\n]*\n|/\*[^]*?\*/`;
const standardHeader = String.raw`[a-z_]+|(?:std(?:io|lib|int|def)|math|string|time|assert|unistd)\.h`;
const leadingItem = new RegExp(`${blankOrComment}|#include *<(?:${standardHeader})>`, "y");

/** Whether including the runtime header before the source's first line would change nothing. */
function startsWithRuntime(source: string): boolean {
  const text = readFileSync(source, "utf8");
  let at = 0;
  for (leadingItem.lastIndex = 0; leadingItem.test(text);) at = leadingItem.lastIndex;
  return /^#include *[<"]hip\/hip_runtime\.h[>"]/.test(text.slice(at, at + 80));
}

function findOrMake(pass: ClangPass, scratch: Scratch): Promise<string | undefined> {
  const userFlags = [...splitFlags(pass.userFlags)].filter((flag) => typeof flag !== "string");
  const withRuntime = !userFlags.some((flag) => flag.name.startsWith("-include")) && startsWithRuntime(pass.source);
  const flags = [
    ...pass.flags.filter((flag) => flag !== "-fcolor-diagnostics"),
    ...userFlags.filter(affectsHeaders).flatMap((flag) => flag.words),
    ...(withRuntime ? ["-include", "hip/hip_runtime.h"] : []),
  ];
  const clang = findClang();
  const { CPATH, CPLUS_INCLUDE_PATH } = process.env;
  const usesFolder = flags.some((flag) => /^(-I|\.)|^[\w-]+\//.test(flag) && !flag.startsWith("hip/"));
  const settings = [clang, flags, CPATH, CPLUS_INCLUDE_PATH, usesFolder && process.cwd()];

  return new Cache("headers-1", maxCacheBytes).get(settings, async (output) => {
    const depfile = scratch.path("header.d");
    const step = ["-w", "-S", "-Xclang", "-emit-pch", "-MD", "-MF", depfile, "-o", output];
    const empty = join(root, "include/hip/hip_version.h");
    try {
      await runTool(clang, [...flags, ...step, "-x", "hip", empty]);
    } catch (error) {
      if (error instanceof ToolFailure) return undefined; // The pass itself will say why.
      throw error;
    }
    return [realpathSync(clang), ...parseDepfile(readFileSync(depfile, "utf8"))];
  });
}

/** Runs the pass, and gives its diagnostics. */
export async function runClangPass(pass: ClangPass, scratch: Scratch, signal?: AbortSignal): Promise<string> {
  const run = (header: readonly string[]): Promise<string> =>
    runTool(findClang(), [...header, ...pass.flags, ...pass.userFlags, ...pass.step, "-x", "hip", pass.source], {
      signal,
    });

  const mustSeeText = [...pass.userFlags, ...pass.step].some((flag) => /^(-E|-H|--?save-temps.*|.*-pch)$/.test(flag));
  const header = mustSeeText ? undefined : await findOrMake(pass, scratch);
  if (!header) return run([]);
  try {
    return await run(["-include-pch", header]);
  } catch (error) {
    // Clang checks the header against the flags, the machine and the files, and may know better.
    const blamesHeader = /PCH|precompiled header|AST file|PLEASE submit a bug report/;
    if (!(error instanceof ToolFailure && blamesHeader.test(error.diagnostics))) throw error;
    rmSync(header, { force: true });
    return run([]);
  }
}
