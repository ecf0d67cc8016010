import { readFileSync } from "node:fs";
import { basename, relative } from "node:path";
import { parseDepfile } from "../../../src/depfile.ts";
import type { Manifest } from "../../../src/generate/libraries/main.ts";
import { scriptSymbol } from "../../../src/generate/libraries/symbols.ts";
import { run } from "../../process.ts";
import { assemble, bytecodeOf, embed, type Embedded } from "../embed.ts";
import { compileNative } from "../native.ts";
import { command, cxx, filesUnder, symlink, task, type Step } from "../tasks.ts";
import { readManifest } from "./library-tables.ts";

type Library = Manifest["libraries"][number];

const kernelFlags = [
  ...["--genco", "--offload-arch=gfx1030", "--rosehip-ahead", "-std=c++20", "-I.", "-Inative"],
  ...["-Wall", "-Wextra", "-Werror", "-include", "libraries/own_code.h"],
];

/** A code object is a stored format, so a change of the compiler does not outdate it. */
async function buildKernels(library: string, source: string): Promise<Embedded> {
  const name = basename(source, ".hip");
  const output = `build/libraries/${library}/${name}.co`;
  const ownFlags = /^\/\/ flags: (.*)$/m.exec(readFileSync(source, "utf8"))?.[1].split(" ") ?? [];
  const flags = [...kernelFlags, ...ownFlags];
  async function make(temporary: string): Promise<string[]> {
    const depfile = `${output}.d`;
    await run([process.execPath, "bin/hipcc", ...flags, "-MMD", "-MF", depfile, source, "-o", temporary]);
    return parseDepfile(readFileSync(depfile, "utf8")).map((file) => relative(".", file));
  }
  const file = await task({ output, inputs: [source], recipe: flags, make });
  return { symbol: `rosehip_code_${name.replaceAll("-", "_")}`, file };
}

async function codeOf({ name, spellings: [{ soname }] }: Library): Promise<string[]> {
  const [entry, stem] = [`src/libraries/${name}/generated/main.ts`, `build/libraries/${name}`];
  const [routines, kernels, script] = await Promise.all([
    Promise.all(filesUnder(`native/libraries/${name}`, /\.cpp$/).map((source) => compileNative(source))),
    Promise.all(filesUnder(`src/libraries/${name}/kernels`, /\.hip$/).map((source) => buildKernels(name, source))),
    bytecodeOf(`${stem}/script`, entry, { ownSoname: JSON.stringify(soname) }),
  ]);
  const parts = [{ symbol: scriptSymbol(name), file: script, isScript: true }, ...kernels];
  return [...routines, await embed(`${stem}/embedded`, parts)];
}

async function build(library: Library): Promise<void> {
  let code = await codeOf(library);
  for (const { name, soname, stubs } of library.spellings) {
    const inputs = [await assemble(stubs), ...code];
    const options = [`-soname=${soname}`, "-rpath=$ORIGIN", "--as-needed", "-znodelete", "-zdefs", "-znoexecstack"];
    const flags = ["-shared", "-fuse-ld=lld", `-Wl,${options}`, "lib/libamdhip64.so.6"];
    await command(`lib/${soname}`, inputs, [cxx, ...flags, ...inputs]);
    await symlink(`lib/lib${name}.so`, soname);
    code = [`lib/${library.spellings[0].soname}`];
  }
}

/** Builds hipBLAS and its kin: each library's script, kernels and routines, and a shared library for each spelling. */
export default {
  after: ["library", "library-tables", "sobol-numbers", "programs", "device", "ptx-support"],
  run: () => Promise.all(readManifest().libraries.map(build)),
} satisfies Step;
