/**
 * How a value differs across a warp's active lanes. A warp is one or more rows of lanes that are
 * neighbours in x. In a linear value, the lane in column c holds its row's base plus c × stride.
 */

export interface Linear {
  readonly stride: bigint;
  /** Whether each row has a base of its own. */
  readonly perRow: boolean;
  /** How many low bits of the base are known to be zero. */
  readonly zeros: number;
  /**
   * The rule may hold only in this many low bits, since a narrower value could have wrapped
   * between two lanes before it was extended. Such a value is linear only as an address: the two
   * lanes would be 2 ** exactBits bytes apart, which no smaller allocation allows.
   */
  readonly exactBits: number;
}

export const varying = "varying";
export type Shape = Linear | typeof varying;

export const uniform: Linear = { stride: 0n, perRow: false, zeros: 0, exactBits: Infinity };

/** Fewer exact bits would rule out allocations of an ordinary size. */
const minExactBits = 32;

/** Completes a shape for a value of the given width. */
export function linear(bits: number, shape: Linear): Shape {
  const stride = BigInt.asIntN(bits, shape.stride);
  const exactBits = shape.exactBits >= bits ? Infinity : shape.exactBits;
  if (bits > 64 || exactBits < minExactBits || (exactBits < Infinity && stride === 0n)) return varying;
  return { stride, perRow: shape.perRow, zeros: Math.min(shape.zeros, bits), exactBits };
}

/** Whether all lanes of each row agree. */
export function isFlat(shape: Shape): boolean {
  return shape !== varying && shape.stride === 0n;
}

export function isUniform(shape: Shape): boolean {
  return shape !== varying && shape.stride === 0n && !shape.perRow;
}

export function isExact(shape: Shape): boolean {
  return shape !== varying && shape.exactBits === Infinity;
}

/** What holds of a value that is either of two. */
export function meet(a: Shape, b: Shape): Shape {
  if (a === varying || b === varying || a.stride !== b.stride) return varying;
  return {
    stride: a.stride,
    perRow: a.perRow || b.perRow,
    zeros: Math.min(a.zeros, b.zeros),
    exactBits: Math.min(a.exactBits, b.exactBits),
  };
}

export function isSame(a: Shape, b: Shape): boolean {
  if (a === varying || b === varying) return a === b;
  return a.stride === b.stride && a.perRow === b.perRow && a.zeros === b.zeros && a.exactBits === b.exactBits;
}

export function trailingZeros(value: bigint): number {
  return value === 0n ? 64 : (value & -value).toString(2).length - 1;
}

/** The number of low bits in which a row's lanes differ, if they are known to agree in all the others. */
export function laneBits(shape: Shape, columns: number): number | undefined {
  if (shape === varying || shape.stride < 0n || !isExact(shape)) return undefined;
  const span = shape.stride * BigInt(columns - 1);
  const bits = span === 0n ? 0 : span.toString(2).length;
  return bits <= shape.zeros ? bits : undefined;
}
