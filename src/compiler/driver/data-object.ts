/** Object files that carry nothing but bytes for the linker to place. */
import { basename } from "node:path";
import { fatBinaryHandlePrefix, fatBinaryPrefix } from "./front-end.ts";
import type { Scratch } from "./scratch.ts";
import { findClang, runTool } from "./tools.ts";

async function assemble(lines: readonly string[], scratch: Scratch): Promise<string> {
  const source = scratch.write("data.s", [...lines, '.section .note.GNU-stack,"",@progbits', ""].join("\n"));
  const object = scratch.path("data.o");
  await runTool(findClang(), ["-c", source, "-o", object], { cwd: scratch.folder });
  return object;
}

function include(bytes: Uint8Array, scratch: Scratch): string {
  return `.incbin "${basename(scratch.write("data", bytes))}"`;
}

/** Gives the units with these symbol suffixes one code object, and one handle to register it under. */
export function fatBinaryObject(codeObject: Uint8Array, units: readonly string[], scratch: Scratch): Promise<string> {
  const labels = (prefix: string): string[] =>
    units.flatMap((unit) => [`.globl ${prefix}${unit}`, `.hidden ${prefix}${unit}`, `${prefix}${unit}:`]);
  return assemble(
    [
      '.section .hip_fatbin,"a",@progbits',
      ".balign 16",
      ...labels(fatBinaryPrefix),
      include(codeObject, scratch),
      ".bss",
      ".balign 8",
      ...labels(fatBinaryHandlePrefix),
      ".zero 8",
    ],
    scratch,
  );
}

/** Carries bytes in a section that no program loads. */
export function carrierObject(section: string, bytes: Uint8Array, scratch: Scratch): Promise<string> {
  return assemble([`.section ${section},"e",@progbits`, include(bytes, scratch)], scratch);
}
