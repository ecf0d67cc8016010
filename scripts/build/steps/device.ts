import { readFileSync, writeFileSync } from "node:fs";
import { defaultArchitecture } from "../../../src/compiler/driver/architectures.ts";
import { deviceTargetFlags } from "../../../src/compiler/driver/front-end.ts";
import { findClang } from "../../../src/compiler/driver/tools.ts";
import { compile, filesUnder, task, type Step } from "../tasks.ts";

async function joinAsLibrary(parts: string[], output: string): Promise<void> {
  const { joinModules } = await import("../../../src/compiler/retarget/join.ts");
  const library = joinModules(parts.map((part) => readFileSync(part)));
  for (const name of ["llvm.used", "llvm.compiler.used"]) library.findVariable(name)?.erase();
  // So that a program takes only what it uses.
  for (const global of [...library.functions, ...library.variables]) {
    if (!global.isDeclaration && ["external", "weak_odr"].includes(global.linkage)) global.linkage = "linkonce_odr";
  }
  writeFileSync(output, library.toBitcode());
}

/** Compiles the device support code, which the compiler links into the programs that use it. */
export default {
  after: ["generate"],
  async run() {
    const flags = [
      ...deviceTargetFlags(defaultArchitecture),
      ...["-D__HIP_PLATFORM_AMD__", "-Iinclude", "-std=c++20", "-O3", "-Wall", "-Wextra", "-Werror", "-emit-llvm"],
    ];
    const parts = await Promise.all(
      filesUnder("device", /\.hip$/).map((source) => compile(`build/${source}.bc`, source, flags, findClang())),
    );
    await task({ output: "lib/rosehip/device.bc", inputs: parts, make: (output) => joinAsLibrary(parts, output) });
  },
} satisfies Step;
