/** Small rewrites after optimising, each of which saves instructions on the GPU. */
import { Builder, Type, types, zeroOf, type Block, type Instruction } from "../llvm/index.ts";
import type { PtxPass } from "./job.ts";

const vectorBytes = 16;
const longestExpansion = 256;

function alignmentOf(call: Instruction, pointer: number): number {
  return call.attributes(pointer).number("align") ?? 1;
}

/** The back end would move a `float4` as two halves. */
function moveAsVectors(call: Instruction, copies: boolean): void {
  const [to, source, size, isVolatile] = call.args;
  const bytes = Number(size.integer ?? Infinity);
  if (bytes > longestExpansion || bytes % vectorBytes !== 0 || !isVolatile.isZero) return;
  if (alignmentOf(call, 0) < vectorBytes || (copies ? alignmentOf(call, 1) < vectorBytes : !source.isZero)) return;

  const builder = new Builder().before(call);
  const vector = Type.vector(types.i32, 4);
  const offsets = Array.from({ length: bytes / vectorBytes }, (_, index) => index * vectorBytes);
  const values = offsets.map((offset) =>
    copies ? builder.load(vector, builder.offset(source, offset, true), vectorBytes) : zeroOf(vector),
  );
  offsets.forEach((offset, index) => builder.store(values[index], builder.offset(to, offset, true), vectorBytes));
  call.erase();
}

function rewrite(block: Block): void {
  // Lanes that enter a block together stay together, and each new mask would cost a test for divergence.
  let activeLanes: Instruction | undefined;
  for (const instruction of block.instructions) {
    const intrinsic = instruction.callee?.intrinsic;
    if (intrinsic === "llvm.memcpy" || intrinsic === "llvm.memmove") moveAsVectors(instruction, true);
    else if (intrinsic === "llvm.memset") moveAsVectors(instruction, false);
    else if (intrinsic === "llvm.nvvm.activemask" && activeLanes) instruction.replaceWith(activeLanes);
    else if (intrinsic === "llvm.nvvm.activemask") activeLanes = instruction;
    else if (intrinsic === "llvm.nvvm.barrier0" || intrinsic === "llvm.nvvm.bar.warp.sync") activeLanes = undefined;
  }
}

export const applyPeepholes: PtxPass = {
  name: "applyPeepholes",
  run(module) {
    for (const func of module.definedFunctions) func.blocks.forEach(rewrite);
  },
};
