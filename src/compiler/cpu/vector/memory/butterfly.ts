/**
 * Accesses at `index ^ distance`, as in sorting networks and transforms. The lanes of a register
 * reach one aligned run of memory in another order, so a permutation replaces a gather.
 */
import { constInts, type Instruction, types, type Value } from "../../../llvm/index.ts";
import { isUniform, laneBits } from "../shapes/shape.ts";
import { type Mask, range } from "../widen/warp.ts";
import type { Widening } from "../widen/widening.ts";
import type { Runs } from "./runs.ts";
import type { Scattered } from "./scattered.ts";

export class Butterfly {
  private constructor(
    private readonly widening: Widening,
    private readonly scattered: Scattered,
    private readonly first: Value,
    private readonly distance: Value,
  ) {}

  static find(widening: Widening, scattered: Scattered, bytes: number): Butterfly | undefined {
    const { warp, shapes } = widening;
    const { index } = scattered;
    if (index?.opcode !== "xor" || bytes !== 4 || scattered.scale !== bytes) return undefined;
    if (warp.rows > 1 || warp.columns < warp.registerLanes) return undefined;
    const [counter, distance] = isUniform(shapes.of(index.operand(0))) ? index.operands.reverse() : index.operands;
    const counts = widening.lanesOf(counter).stride === 1n && laneBits(shapes.of(counter), warp.columns) !== undefined;
    if (!counts || !isUniform(shapes.of(distance))) return undefined;
    const [first, by] = [counter, distance].map((value) => widening.lanesOf(value).bases![0]);
    return new Butterfly(widening, scattered, first, by);
  }

  load(load: Instruction, runs: Runs, mask: Mask): Value {
    const { warp } = this.widening;
    return warp.concatenate(
      this.mapRegisters(mask, (at, flags) => this.permute(runs.load(load.type, warp.registerLanes, at, flags))),
    );
  }

  store(store: Instruction, runs: Runs, mask: Mask): void {
    const { warp } = this.widening;
    const values = this.widening.vectorOf(store.operand(0));
    this.mapRegisters(mask, (at, flags, start) =>
      runs.store(this.permute(warp.slice(values, start, warp.registerLanes)), at, flags),
    );
  }

  private mapRegisters<T>(mask: Mask, access: (at: Value, flags: Value | undefined, start: number) => T): T[] {
    const { warp } = this.widening;
    const { builder, registerLanes } = warp;
    return range(warp.width / registerLanes, (register) => register * registerLanes).map((start) => {
      const index = builder.and(builder.binary("xor", builder.add(this.first, start), this.distance), -registerLanes);
      return access(
        this.scattered.at(index),
        mask.vector && this.permute(warp.slice(mask.vector, start, registerLanes)),
        start,
      );
    });
  }

  /** It is its own inverse. */
  private permute(register: Value): Value {
    const { warp } = this.widening;
    const { builder, registerLanes } = warp;
    const sources = builder.binary(
      "xor",
      constInts(types.i32, range(registerLanes)),
      builder.splat(this.distance, registerLanes),
    );
    if (register.type.element === types.i1)
      return builder.icmp("slt", this.permute(builder.resize(register, sources.type, true)), 0);
    return builder.bitcast(warp.permuteRegister(builder.bitcast(register, sources.type), sources), register.type);
  }
}
