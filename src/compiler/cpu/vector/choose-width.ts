/** Picks how many lanes a kernel runs at once, where it cannot tell. One lane means plain loops over threads. */
import { Instruction, type Value } from "../../llvm/index.ts";
import type { Scope } from "../analysis/flow.ts";
import { isAccess, spaceOf } from "../analysis/memory-spaces.ts";
import type { CpuLevel } from "../options.ts";
import { StrideGuesser } from "./addresses.ts";
import type { Shapes } from "./infer-shapes.ts";
import { varying } from "./shape.ts";
import type { ThreadFunction } from "./thread-function.ts";

export interface Choice {
  readonly width: number;
  readonly why: string;
}

/** With less work than this for each gather, a loop's time is that of its gathers. */
const workPerGather = 12;

export function chooseWidth(thread: ThreadFunction, shapes: Shapes, _level: CpuLevel): Choice {
  const guesser = new StrideGuesser(shapes);
  const walkers = shapes.flow.loops.filter((loop) => {
    const instructions = loop.nodes.flatMap((node) => (node.loop ? [] : node.block.instructions));
    const gathers = instructions.filter((at) => isScattered(at, thread, shapes, guesser));
    return gathers.some((gather) => advancesIn(gather.address, loop)) && instructions.length < workPerGather * gathers.length;
  });
  if (walkers.some((loop) => shapes.divergence.loops.has(loop))) {
    return { width: 1, why: "each thread walks a run of memory of its own length" };
  }
  // More runs at once than a cache has ways would evict each other.
  if (walkers.length > 0) return { width: 8, why: "each thread walks a run of memory of its own" };
  return { width: 32, why: "its threads work in step" };
}

/** Whether an access to global memory is likely to touch a cache line for each lane. */
export function isScattered(access: Instruction, thread: ThreadFunction, shapes: Shapes, guesser: StrideGuesser): boolean {
  if (!isAccess(access) || !["global", "unknown"].includes(spaceOf(access.address, thread.spaces))) return false;
  const shape = shapes.of(access.address);
  const stride = shape === varying ? guesser.of(access.address) : shape.stride;
  return stride === undefined || stride > 32n || stride < -32n;
}

/** Whether an address follows a counter that the loop steps by a constant. */
function advancesIn(address: Value, loop: Scope): boolean {
  const inputs = new Set([address]);
  let counts = false;
  for (const input of inputs) {
    if (!(input instanceof Instruction) || !loop.blocks.has(input.block)) continue;
    if (isAccess(input) || input.opcode === "select") return false;
    if (input.opcode !== "phi") for (const operand of input.operands) inputs.add(operand);
    else counts ||= input.operands.some((next) => next instanceof Instruction && isStepOf(next, input));
  }
  return counts;
}

function isStepOf(next: Instruction, phi: Value): boolean {
  return (next.opcode === "add" || next.opcode === "getelementptr") && next.operand(0) === phi && next.operand(1).isConstant;
}
