/** Carries the values of phis in stack slots, which lets any stretch of code be emitted twice. LLVM promotes them. */
import { type Block, type Instruction, undefOf, type Value } from "../../../llvm/index.ts";
import { isExact, varying } from "../shapes/shape.ts";
import { baseOf, type Mask, range } from "./warp.ts";
import type { Widening } from "./widening.ts";

interface Slots {
  readonly bases?: Instruction[];
  readonly vector?: Instruction;
}

export class PhiVariables {
  private readonly slots = new Map<Instruction, Slots>();

  constructor(private readonly widening: Widening) {}

  /** Gives the phis of `to` their values for the edge, in the lanes of `mask`. */
  assign(from: Block, to: Block, mask: Mask): void {
    const { widening } = this;
    const { warp } = widening;
    const { builder } = warp;
    for (const phi of to.phis) {
      const { value } = phi.incoming.find((edge) => edge.block === from)!;
      if (value.isUndefined) continue;
      const lanes = widening.lanesOf(value);
      const { bases, vector } = this.slotsOf(phi);
      bases?.forEach((slot, row) => builder.store(baseOf(lanes, row), slot));
      if (!vector) continue;
      const fresh = warp.vectorOf(lanes);
      builder.store(mask.vector ? warp.blend(mask.vector, fresh, this.load(vector)) : fresh, vector);
    }
  }

  /** Ends the life of earlier values, which an enclosing loop would otherwise carry around. */
  forget(block: Block): void {
    for (const { bases = [], vector } of block.phis.map((phi) => this.slotsOf(phi))) {
      for (const slot of vector ? [...bases, vector] : bases)
        this.widening.warp.builder.store(undefOf(slot.allocatedType), slot);
    }
  }

  read(block: Block): void {
    for (const phi of block.phis) {
      const { bases, vector } = this.slotsOf(phi);
      const shape = this.widening.shapes.of(phi);
      const stride = shape === varying ? 0n : shape.stride;
      this.widening.define(phi, {
        stride,
        bases: bases?.map((slot) => this.load(slot)),
        vector: vector && this.load(vector),
      });
    }
  }

  private load(slot: Instruction): Value {
    return this.widening.warp.builder.load(slot.allocatedType, slot);
  }

  private slotsOf(phi: Instruction): Slots {
    const { warp, shapes } = this.widening;
    if (!this.slots.has(phi)) {
      const shape = shapes.of(phi);
      this.slots.set(phi, {
        bases: shape === varying ? undefined : range(shape.perRow ? warp.rows : 1).map(() => warp.variable(phi.type)),
        vector: isExact(shape) ? undefined : warp.variable(warp.wide(phi.type)),
      });
    }
    return this.slots.get(phi)!;
  }
}
