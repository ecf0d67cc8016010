/** Small rewrites after optimising, each of which saves instructions on the GPU. */
import { Builder, fastMath, Instruction, Type, types, zeroOf, type Block, type Value } from "../llvm/index.ts";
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

/** The hardware converts fastest to 32 bits, and AMD's results for numbers out of range come from there too. */
function convertThroughWord(conversion: Instruction): void {
  const { opcode, type } = conversion;
  if (type.kind !== "integer" || type.bits >= 32) return;
  const builder = new Builder().before(conversion);
  const word = builder.cast(opcode, conversion.operand(0), types.i32);
  conversion.replaceWith(builder.resize(word, type));
}

/** The back end fuses a product with a sum only within one block. */
function fuseAcrossBlocks(sum: Instruction): void {
  const mayFuse = (value: Value): value is Instruction =>
    value instanceof Instruction && (value.fastMathFlags & fastMath.contract) !== 0;
  const products = sum.operands.filter((operand) => operand.opcode === "fmul").filter(mayFuse);
  if (products.length === 0 || !mayFuse(sum) || products.some(({ block }) => block === sum.block)) return;
  const { predecessors } = sum.block;
  const product = products.find(({ block }) => predecessors.length === 1 && block === predecessors[0]);
  if (!product) return;

  const builder = new Builder().before(sum);
  const position = sum.operands.indexOf(product);
  const signed = (value: Value, at: number): Value => (sum.opcode === "fsub" && at === 1 ? builder.fneg(value) : value);
  const terms = [
    signed(product.operand(0), position),
    product.operand(1),
    signed(sum.operand(1 - position), 1 - position),
  ];
  sum.replaceWith(builder.intrinsic("llvm.fma", [sum.type], terms));
}

function rewrite(block: Block): void {
  // Lanes that enter a block together stay together, and each new mask would cost a test for divergence.
  let activeLanes: Instruction | undefined;
  for (const instruction of block.instructions) {
    const { opcode } = instruction;
    const intrinsic = instruction.callee?.intrinsic;
    if (opcode === "fptoui" || opcode === "fptosi") convertThroughWord(instruction);
    else if (opcode === "fadd" || opcode === "fsub") fuseAcrossBlocks(instruction);
    else if (intrinsic === "llvm.memcpy" || intrinsic === "llvm.memmove") moveAsVectors(instruction, true);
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
