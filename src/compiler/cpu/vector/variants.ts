/** A block's shape is unknown until launch, so a kernel is compiled for a few ways to cut blocks into warps. */
import { type Builder, constInt, types, type Value } from "../../llvm/index.ts";
import type { Traits } from "./traits.ts";

export interface Layout {
  readonly columns: number;
  readonly rows: number;
}

export interface Variant extends Layout {
  /**
   * "tiles" needs a block that its warps tile exactly. "ragged" takes any block of one row, and
   * masks the last warp. "linear" takes any block, and works out each lane's thread index.
   */
  readonly fit: "tiles" | "ragged" | "linear";
}

/** Loops over threads, with no vectors. */
export const threadLoops: Variant = { columns: 1, rows: 1, fit: "tiles" };

/** Above this many instructions, only the commonest variants are worth their build time. */
const largeKernel = 1500;

export function describe({ columns, rows, fit }: Variant): string {
  return fit === "tiles" ? `${columns}x${rows}` : `${columns}-${fit}`;
}

/** In order of preference. `width` is the number of lanes that suits the kernel best. */
export function variantsFor(traits: Traits, width: number): Variant[] {
  if (width === 1) return [threadLoops];
  const tiles = (columns: number, rows: number): Variant => ({ columns, rows, fit: "tiles" });
  if (!traits.usesRows) return [tiles(width, 1), { columns: width, rows: 1, fit: "ragged" }];
  const narrower = (traits.size > largeKernel ? [16] : [16, 8]).filter((columns) => columns < width);
  // Rows side by side share the loads that depend only on x, and hide the latency of a loop's sums.
  const stacks = traits.seesWarps || traits.hasLoops || traits.hasBarriers;
  const tiled = stacks ? [width, ...narrower] : narrower.length > 0 ? narrower : [width];
  return [...tiled.map((columns) => tiles(columns, stacks ? width / columns : 1)), { columns: width, rows: 1, fit: "linear" }];
}

/** Whether a variant can run blocks of this shape. */
export function testFit(builder: Builder, variant: Variant, traits: Traits, [x, y, z]: readonly Value[]): Value {
  if (variant.fit === "linear") return constInt(types.i1, 1);
  if (variant.fit === "ragged") return builder.icmp("eq", builder.mul(y, z), 1);
  const divides = (size: Value, by: number): Value => builder.icmp("eq", builder.and(size, by - 1), 0);
  // A real warp is a run of consecutive threads, so it spans rows only if it takes them whole.
  const fitsColumns = traits.seesWarps && variant.rows > 1 ? builder.icmp("eq", x, variant.columns) : divides(x, variant.columns);
  return builder.and(fitsColumns, divides(y, variant.rows));
}
