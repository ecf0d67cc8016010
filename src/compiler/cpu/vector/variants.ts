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

export function describe({ columns, rows, fit }: Variant): string {
  return fit === "tiles" ? `${columns}x${rows}` : `${columns}-${fit}`;
}

/** Odd block shapes are rare, so they get the narrowest vectors, which are the quickest to build. */
const narrowest = 8;

/** In order of preference. `width` is the number of lanes that suits the kernel best. */
export function variantsFor(traits: Traits, width: number): Variant[] {
  if (width === 1) return [threadLoops];
  const tiles = (columns: number, rows: number): Variant => ({ columns, rows, fit: "tiles" });
  const anyShape: Variant = { columns: traits.seesWarps ? width : narrowest, rows: 1, fit: traits.usesRows ? "linear" : "ragged" };
  if (!traits.usesRows) return [tiles(width, 1), anyShape];
  if (traits.seesWarps) return [tiles(width, 1), tiles(16, width / 16), anyShape];
  // Rows side by side share the loads that depend only on x, and hide the latency of a loop's sums.
  const stacks = width > 16 && (traits.hasLoops || traits.hasBarriers);
  return [...(stacks ? [tiles(16, width / 16)] : []), ...(width >= 16 && !stacks ? [tiles(16, 1)] : []), tiles(8, 1), anyShape];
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
