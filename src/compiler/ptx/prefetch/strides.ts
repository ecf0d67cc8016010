/**
 * A grid-stride or block-stride loop has one load in flight for each thread, since its stores may
 * alias the next one, and so it waits on memory. This asks L2 for what a later iteration will read.
 */
import { Builder, Instruction, type Block, type Func, type Value } from "../../llvm/index.ts";
import type { PtxPass } from "../job.ts";
import { innerLoops, type InnerLoop } from "../loops.ts";
import { arithmetic, dependentsOf, prefetch, registerPrefix, streamsAmong } from "./streams.ts";

/** In instructions. A short loop must look further ahead, and a very long one hides its own loads. */
const shortLoop = 64;
const longestLoop = 400;

interface Stride {
  readonly counter: Instruction;
  readonly step: Value;
  /** Compares the next value of the counter with its end. */
  readonly test: Instruction;
}

function isMadeOf(value: Value, register: string, depth = 4): boolean {
  if (!(value instanceof Instruction) || depth === 0) return false;
  if (value.callee?.name === registerPrefix + register) return true;
  return arithmetic.has(value.opcode) && value.operands.some((operand) => isMadeOf(operand, register, depth - 1));
}

function strideOf({ header, latch }: InnerLoop, inside: ReadonlySet<Value>): Stride | undefined {
  const test = latch.condition;
  if (!(test instanceof Instruction) || test.opcode !== "icmp" || !/^[su]l[te]$/.test(test.intPredicate)) return;
  const [next, end] = test.operands;
  if (next.opcode !== "add" || latch.successors[0] !== header || inside.has(end)) return;
  const counter = header.phis.find((phi) => next.operands.includes(phi) && phi.operands.includes(next));
  const step = next.operands.find((operand) => operand !== counter);
  return counter && step && !inside.has(step) ? { counter, step, test } : undefined;
}

/** Zero for a loop that does not stride by the grid or the block. */
function iterationsAhead({ instructions }: InnerLoop, { step }: Stride): number {
  if (isMadeOf(step, "nctaid.x")) return instructions.length <= shortLoop ? 4 : 2;
  return isMadeOf(step, "ntid.x") ? 2 : 0;
}

interface StridedLoop extends Stride {
  readonly header: Block;
  readonly inside: ReadonlySet<Value>;
  readonly ahead: number;
  readonly streams: readonly Instruction[];
}

function asStrided(loop: InnerLoop): StridedLoop | undefined {
  if (loop.instructions.length > longestLoop) return;
  const { header } = loop;
  const inside = new Set<Value>(loop.instructions);
  const stride = strideOf(loop, inside);
  const ahead = stride ? iterationsAhead(loop, stride) : 0;
  if (!stride || ahead === 0) return;
  return { ...stride, header, inside, ahead, streams: streamsAmong(header.instructions, inside, [stride.counter]) };
}

function leadsTo(from: Block, to: Block): boolean {
  const reached = new Set([from]);
  for (const block of reached) {
    if (block === to) return true;
    for (const next of block.successors) reached.add(next);
  }
  return false;
}

/** A prefetch of what is in the caches only costs time: a row's later passes, and what all blocks read. */
function isCachedAmong(func: Func, loops: readonly StridedLoop[]): (load: Instruction, loop: StridedLoop) => boolean {
  const blockIds = func.instructions.filter(({ callee }) => callee?.name.startsWith(`${registerPrefix}ctaid.`));
  const ofOneBlock = dependentsOf(blockIds);
  const rowOf = ({ address }: Instruction): Value => address.operand(0);
  const readers = new Map<Value, Block[]>();
  for (const { header, streams, step } of loops) {
    if (isMadeOf(step, "nctaid.x")) continue;
    for (const row of streams.map(rowOf)) readers.set(row, [...(readers.get(row) ?? []), header]);
  }
  return (load, { header }) =>
    (blockIds.length > 0 && !ofOneBlock.has(load.address)) ||
    (readers.get(rowOf(load)) ?? []).some((other) => leadsTo(other, header) && !leadsTo(header, other));
}

function prefetchFor(func: Func): void {
  const loops = innerLoops(func).flatMap((loop) => asStrided(loop) ?? []);
  if (loops.length === 0) return;
  const isCached = isCachedAmong(func, loops);
  for (const loop of loops) {
    const { header, inside, counter, step, test, ahead } = loop;
    const builder = new Builder().before(header.firstAfterPhis!);
    const later = builder.add(counter, builder.mul(step, ahead));
    const copies = new Map<Value, Value>([[counter, later]]);
    const willRun = builder.icmp(test.intPredicate, later, test.operand(1));
    for (const load of loop.streams) if (!isCached(load, loop)) prefetch(builder, load, inside, copies, willRun);
  }
}

export const prefetchStrides: PtxPass = {
  name: "prefetchStrides",
  run(module) {
    module.definedFunctions.forEach(prefetchFor);
  },
};
