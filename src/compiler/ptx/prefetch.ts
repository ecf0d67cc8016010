/**
 * A grid-stride or block-stride loop has one load in flight for each thread, since its stores may
 * alias the next one, and so it waits on memory. This asks L2 for what a later iteration will read.
 */
import { addressSpaces, Builder, Instruction, memoryEffects, types, type Value } from "../llvm/index.ts";
import { inlinePtx } from "./inline-ptx.ts";
import type { PtxPass } from "./job.ts";
import { innerLoops, type InnerLoop } from "./loops.ts";

const mostStreams = 4;
/** In instructions. A short loop must look further ahead, and a very long one hides its own loads. */
const shortLoop = 64;
const longestLoop = 400;
const arithmetic = new Set(["getelementptr", "add", "sub", "mul", "shl", "or", "sext", "zext", "trunc"]);

interface Stride {
  readonly counter: Instruction;
  readonly step: Value;
  /** Compares the next value of the counter with its end. */
  readonly test: Instruction;
}

function isMadeOf(value: Value, register: string, depth = 4): boolean {
  if (!(value instanceof Instruction) || depth === 0) return false;
  if (value.callee?.name === `llvm.nvvm.read.ptx.sreg.${register}`) return true;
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

function canCompute(value: Value, inside: ReadonlySet<Value>, counter: Value, depth = 8): boolean {
  if (!inside.has(value) || value === counter) return true;
  if (depth === 0 || !arithmetic.has(value.opcode!)) return false;
  return value.operands.every((operand) => canCompute(operand, inside, counter, depth - 1));
}

function baseOf(address: Value): Value {
  return address.opcode === "getelementptr" ? baseOf(address.operand(0)) : address;
}

/** One address in each array that every iteration reads, since neighbours share their cache lines. */
function streamsOf({ header }: InnerLoop, inside: ReadonlySet<Value>, { counter }: Stride): Value[] {
  const addresses = header.instructions
    .filter((each) => each.opcode === "load" && !each.isVolatile && each.ordering === "none")
    .map((load) => load.address)
    .filter((address) => address.type.addressSpace === addressSpaces.global)
    .filter((address) => inside.has(address) && canCompute(address, inside, counter));
  return [...new Map(addresses.map((address) => [baseOf(address), address])).values()].slice(0, mostStreams);
}

function prefetchFor(loop: InnerLoop): void {
  if (loop.instructions.length > longestLoop) return;
  const inside = new Set<Value>(loop.instructions);
  const stride = strideOf(loop, inside);
  const ahead = stride ? iterationsAhead(loop, stride) : 0;
  if (!stride || ahead === 0) return;

  const streams = streamsOf(loop, inside, stride);
  const builder = new Builder().before(loop.header.firstAfterPhis!);
  const later = builder.add(stride.counter, builder.mul(stride.step, ahead));
  const copies = new Map<Value, Value>([[stride.counter, later]]);
  const asItWillBe = (value: Value): Value => {
    if (inside.has(value) && !copies.has(value)) {
      const copy = (value as Instruction).clone();
      value.operands.forEach((operand, index) => copy.setOperand(index, asItWillBe(operand)));
      copies.set(value, builder.insert(copy));
    }
    return copies.get(value) ?? value;
  };

  const willRun = builder.resize(builder.icmp(stride.test.intPredicate, later, stride.test.operand(1)), types.i32);
  for (const address of streams) {
    const text = "{ .reg .pred runs; setp.ne.u32 runs, $1, 0; @runs prefetch.global.L2 [$0]; }";
    const inputs = [builder.cast("ptrtoint", asItWillBe(address), types.i64), willRun];
    inlinePtx(builder, text, [], inputs).attributes().add("memory", memoryEffects.inaccessible);
  }
}

export const prefetchStrides: PtxPass = {
  name: "prefetchStrides",
  run(module) {
    module.definedFunctions.flatMap(innerLoops).forEach(prefetchFor);
  },
};
