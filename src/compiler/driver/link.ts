/** The steps that join objects: into one object, a program or shared library, or an archive. */
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../root.ts";
import { quietAboutUnusedFlags } from "./front-end.ts";
import type { Invocation } from "./invocation.ts";
import { linkDeviceCode } from "./relocatable.ts";
import { joinWords } from "./response-files.ts";
import { writeOutput, type Scratch } from "./scratch.ts";
import { findArchiver, findClang, findLinker, runTool } from "./tools.ts";

export async function mergeObjects(objects: readonly string[], output: string, scratch: Scratch): Promise<void> {
  let merged = objects[0];
  if (objects.length > 1) {
    merged = scratch.path("merged.o");
    await runTool(findLinker(), ["-r", "--threads=1", ...objects, "-o", merged]);
  }
  writeOutput(output, readFileSync(merged));
}

function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

/** The values of a flag that is written either `-Lvalue` or `-L value`. */
function valuesOf(flag: string, line: readonly string[]): string[] {
  return line.flatMap((word, index) => (word.startsWith(flag) ? [word.slice(flag.length) || line[index + 1]] : []));
}

/** The objects and static libraries that a link line names. */
function staticInputs(line: readonly string[]): string[] {
  const words = line.flatMap((word) => (word.startsWith("-Wl,") ? word.split(",") : [word]));
  const folders = valuesOf("-L", words);
  const libraries = valuesOf("-l", words).flatMap((name) => {
    const fileNames = name.startsWith(":") ? [name.slice(1)] : [`lib${name}.so`, `lib${name}.a`];
    return folders.flatMap((folder) => fileNames.map((fileName) => join(folder, fileName))).find(isFile) ?? [];
  });
  const files = words.filter((word) => !word.startsWith("-") && isFile(word));
  return [...files, ...libraries].filter((path) => !/\.so(\.\d+)*$/.test(path));
}

function runtimeFlags(): string[] {
  const folder = join(root, "lib");
  // New dtags make it a RUNPATH, which LD_LIBRARY_PATH overrides.
  return ["-L", folder, "-Wl,--enable-new-dtags", "-Xlinker", "-rpath", "-Xlinker", folder, "-lamdhip64"];
}

export async function link(line: readonly string[], invocation: Invocation, scratch: Scratch): Promise<void> {
  const partial = line.includes("-r");
  const withRuntime = invocation.linksRuntime && !partial;
  const deviceCode = withRuntime ? await linkDeviceCode(staticInputs(line), invocation.device, scratch) : [];
  const choosesLinker = line.some((word) => /^(-fuse-ld|--ld-path)=/.test(word));
  const args = [
    quietAboutUnusedFlags,
    ...(choosesLinker ? [] : ["-fuse-ld=lld", `--ld-path=${findLinker()}`]),
    ...invocation.linkFlags,
    ...line,
    ...deviceCode,
    ...(withRuntime ? runtimeFlags() : []),
    ...["-o", invocation.output ?? "a.out"],
  ];
  // A line that came in a response file may be too long for the kernel.
  const responseFile = scratch.write("link.rsp", joinWords(args));
  process.stderr.write(await runTool(findClang(), [`@${responseFile}`]));
}

/** `--emit-static-lib`: an archive whose device code is already linked, so that any linker can use it. */
export async function archive(line: readonly string[], invocation: Invocation, scratch: Scratch): Promise<void> {
  const objects = staticInputs(line).filter((path) => !path.endsWith(".a"));
  const deviceCode = await linkDeviceCode(objects, invocation.device, scratch);
  // Linking again without the records keeps a later link from building the device code twice.
  const script = scratch.write("discard.ld", "SECTIONS { /DISCARD/ : { *(.rosehip.bitcode) } }");
  const members: string[] = [];
  for (const object of objects) {
    members.push(scratch.path(object));
    await runTool(findLinker(), ["-r", "-T", script, object, "-o", members.at(-1)!]);
  }
  const library = scratch.path("library.a");
  await runTool(findArchiver(), ["rcsD", library, ...members, ...deviceCode]);
  writeOutput(invocation.output ?? "a.out", readFileSync(library));
}
