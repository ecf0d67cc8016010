/** Decides bounds checks for a whole warp from its first and last lanes, with no vector work. */
import { type Builder, type Instruction, type IntPredicate, types, type Value } from "../../llvm/index.ts";
import { laneBits } from "./shape.ts";
import { baseOf, type Lanes, type Proofs, range } from "./warp.ts";
import type { Widening } from "./widening.ts";

export function proofsOf(widening: Widening, instruction: Instruction): Proofs | undefined {
  const { builder } = widening.warp;
  const { opcode, operands } = instruction;
  if (opcode === "icmp") return proveComparison(widening, instruction);
  if (operands.some((operand) => operand.type !== types.i1)) return undefined;
  const [a, b, c] = operands.map((operand) => proofsOfLanes(builder, widening.lanesOf(operand)));
  if (opcode === "freeze") return a;
  if (opcode === "xor" && operands[1].integer === -1n) return negate(a);
  if (opcode === "and" || (opcode === "select" && operands[2].isZero)) return conjoin(builder, a, b);
  if (opcode === "or") return negate(conjoin(builder, negate(a), negate(b)));
  if (opcode === "select" && operands[1].integer === -1n) return negate(conjoin(builder, negate(a), negate(c)));
  return undefined;
}

export function proofsOfLanes(builder: Builder, condition: Lanes): Proofs {
  if (condition.vector) return condition.proofs ?? {};
  const bases = condition.bases!;
  return { all: bases.reduce((a, b) => builder.and(a, b)), none: builder.not(bases.reduce((a, b) => builder.or(a, b))) };
}

export function negate({ all, none }: Proofs): Proofs {
  return { all: none, none: all };
}

function conjoin(builder: Builder, a: Proofs, b: Proofs): Proofs {
  return {
    all: a.all && b.all && builder.and(a.all, b.all),
    none: a.none && b.none ? builder.or(a.none, b.none) : (a.none ?? b.none),
  };
}

function proveComparison(widening: Widening, compare: Instruction): Proofs | undefined {
  const { warp, shapes } = widening;
  const { builder } = warp;
  const operands = compare.operands;
  const sides = operands.map((operand) => widening.lanesOf(operand));
  const strided = sides.findIndex((side) => side.stride !== 0n);
  const type = operands[0].type;
  if (type.kind !== "integer" || sides.some((side) => side.vector) || sides[1 - strided].stride !== 0n) return undefined;
  const span = sides[strided].stride * BigInt(warp.columns - 1);
  if (BigInt.asIntN(type.bits - 1, span) !== span) return undefined;

  const predicate = compare.intPredicate;
  const mayWrap = laneBits(shapes.of(operands[strided]), warp.columns) === undefined;
  const proveRow = (row: number): Proofs => {
    const [first, bound] = [baseOf(sides[strided], row), baseOf(sides[1 - strided], row)];
    const last = builder.add(first, span);
    const [low, high] = span > 0n ? [first, last] : [last, first];
    if (predicate === "eq" || predicate === "ne") {
      const misses = { none: builder.icmp("ugt", builder.sub(bound, low), span > 0n ? span : -span) };
      return predicate === "eq" ? misses : negate(misses);
    }
    const holds = (value: Value): Value => (strided === 0 ? builder.icmp(predicate, value, bound) : builder.icmp(predicate, bound, value));
    const holdsForLow = (predicate[1] === "l") === (strided === 0);
    const [easiest, hardest] = holdsForLow ? [low, high] : [high, low];
    const inOrder = mayWrap ? builder.icmp(`${predicate[0]}le` as IntPredicate, low, high) : undefined;
    const unlessWrapped = (proof: Value): Value => (inOrder ? builder.and(inOrder, proof) : proof);
    return { all: unlessWrapped(holds(hardest)), none: unlessWrapped(builder.not(holds(easiest))) };
  };
  const both = (a?: Value, b?: Value): Value | undefined => a && b && builder.and(a, b);
  return range(Math.max(...sides.map((side) => side.bases!.length)))
    .map(proveRow)
    .reduce((a, b) => ({ all: both(a.all, b.all), none: both(a.none, b.none) }));
}
