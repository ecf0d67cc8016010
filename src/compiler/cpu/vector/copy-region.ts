/** Copies one region of a warp function into the loop that runs it for each warp. */
import { type Block, Builder, type Instruction, type Value } from "../../llvm/index.ts";
import type { Region, Regions } from "./regions.ts";

/** What the surrounding loop does for a region. */
export interface RegionHost {
  /** Stands for the warp function's parameters and stack slots. */
  readonly inputs: ReadonlyMap<Value, Value>;
  restore(value: Instruction): Value;
  save(value: Instruction, current: Value): void;
  /** The warp stops before `next`, or has finished. */
  leave(next: Region | undefined): void;
}

/** Leaves the builder where the warp has stopped. */
export function copyRegion(builder: Builder, regions: Regions, region: Region, host: RegionHost): void {
  const func = builder.block.parent;
  const blocks = regions.blocksOf(region);
  const copies = new Map<Value, Value>(host.inputs);
  for (const block of blocks) copies.set(block, func.addBlock());
  const after = func.addBlock();

  // A region may both inherit a value and compute it anew, so such values go through stack slots.
  const slots = new Map<Value, Instruction>();
  const slotOf = (value: Value): Instruction => {
    if (!slots.has(value)) slots.set(value, new Builder().before(func.entry.first!).alloca(value.type));
    return slots.get(value)!;
  };
  const read = (value: Value): Value => {
    return regions.crossing.has(value as Instruction) ? builder.load(value.type, slotOf(value)) : (copies.get(value) ?? value);
  };
  const exitTo = (next: Region | undefined): void => {
    for (const value of next?.live ?? []) {
      if (copies.has(value.block) && !regions.recipeFor(value)) host.save(value, read(value));
    }
    host.leave(next);
    builder.jump(after);
  };

  for (const value of region.live) {
    const recipe = regions.recipeFor(value);
    builder.store(recipe ? recompute(builder, recipe, host.inputs) : host.restore(value), slotOf(value));
  }
  builder.jump(copies.get(region.start) as Block);
  for (const block of blocks) {
    builder.atEnd(copies.get(block) as Block);
    const phis = block.phis;
    for (const phi of phis) copies.set(phi, builder.phi(phi.type));
    for (const instruction of block.instructions) {
      const resumed = instruction.opcode === "br" ? regions.resumedAt(instruction.successors[0]) : undefined;
      if (resumed || instruction.opcode === "ret") exitTo(resumed);
      else if (instruction.opcode !== "phi" && instruction.opcode !== "alloca") copies.set(instruction, copyOf(builder, instruction, read));
      if (regions.crossing.has(instruction)) builder.store(copies.get(instruction)!, slotOf(instruction));
    }
  }
  for (const phi of blocks.flatMap((block) => block.phis)) {
    const values = new Map<Block, Value>();
    for (const { value, block } of phi.incoming.filter((edge) => copies.has(edge.block))) {
      const from = copies.get(block) as Block;
      builder.before(from.terminator);
      if (!values.has(from)) values.set(from, read(value));
      (copies.get(phi) as Instruction).addIncoming(values.get(from)!, from);
    }
  }
  builder.atEnd(after);
}

function copyOf(builder: Builder, instruction: Instruction, read: (operand: Value) => Value): Instruction {
  const copy = instruction.clone();
  instruction.operands.forEach((operand, index) => copy.setOperand(index, read(operand)));
  return builder.insert(copy);
}

function recompute(builder: Builder, recipe: readonly Instruction[], inputs: ReadonlyMap<Value, Value>): Value {
  const made = new Map<Value, Value>();
  for (const step of recipe) made.set(step, copyOf(builder, step, (operand) => made.get(operand) ?? inputs.get(operand) ?? operand));
  return made.get(recipe.at(-1)!)!;
}
