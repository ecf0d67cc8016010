/** Asks L2 for what a load will read once some value, such as a loop's counter, has moved on. */
import { addressSpaces, memoryEffects, types, type Builder, type Instruction, type Value } from "../../llvm/index.ts";
import { inlinePtx } from "../inline-ptx.ts";

const mostStreams = 4;
export const arithmetic = new Set(["getelementptr", "add", "sub", "mul", "shl", "or", "sext", "zext", "trunc"]);

export const registerPrefix = "llvm.nvvm.read.ptx.sreg.";

export function dependentsOf(sources: readonly Value[]): Set<Value> {
  const found = new Set(sources);
  for (const value of found) for (const user of value.users) found.add(user);
  return found;
}

function baseOf(address: Value): Value {
  return address.opcode === "getelementptr" ? baseOf(address.operand(0)) : address;
}

/** One load from each array, since neighbours share their cache lines. `moving` has all that `sources` may change. */
export function streamsAmong(
  instructions: readonly Instruction[],
  moving: ReadonlySet<Value>,
  sources: readonly Value[],
): Instruction[] {
  const canCompute = (value: Value, depth: number): boolean => {
    if (!moving.has(value) || sources.includes(value)) return true;
    return depth > 0 && arithmetic.has(value.opcode!) && value.operands.every((each) => canCompute(each, depth - 1));
  };
  const loads = instructions
    .filter((each) => each.opcode === "load" && !each.isVolatile && each.ordering === "none")
    .filter(({ address }) => address.type.addressSpace === addressSpaces.global)
    .filter(({ address }) => moving.has(address) && canCompute(address, 8));
  return [...new Map(loads.map((load) => [baseOf(load.address), load])).values()].slice(0, mostStreams);
}

/** `later` gives the sources' later values, and gains what is computed from them. */
export function prefetch(
  builder: Builder,
  load: Instruction,
  moving: ReadonlySet<Value>,
  later: Map<Value, Value>,
  willRun: Value,
): void {
  const asItWillBe = (value: Value): Value => {
    if (moving.has(value) && !later.has(value)) {
      const copy = (value as Instruction).clone();
      value.operands.forEach((operand, index) => copy.setOperand(index, asItWillBe(operand)));
      later.set(value, builder.insert(copy));
    }
    return later.get(value) ?? value;
  };
  const text = "{ .reg .pred runs; setp.ne.u32 runs, $1, 0; @runs prefetch.global.L2 [$0]; }";
  const inputs = [builder.cast("ptrtoint", asItWillBe(load.address), types.i64), builder.resize(willRun, types.i32)];
  const attributes = inlinePtx(builder, text, [], inputs).attributes();
  attributes.add("memory", memoryEffects.inaccessible);
  attributes.add("willreturn"); // Or the loads on its two sides would not be joined.
}
