/** Takes the one output of a C function through memory, which is faster than through an array of one element. */
import { check } from "./error.ts";

const bits = new BigUint64Array(1);
const integer = new Int32Array(bits.buffer);
const real = new Float32Array(bits.buffer);

type Call = (out: ArrayBufferView) => number;

/** Also for handles and sizes. */
export function outPointer(call: Call): bigint {
  check(call(bits));
  return bits[0];
}

export function outInteger(call: Call): number {
  check(call(integer));
  return integer[0];
}

export function outFloat(call: Call): number {
  check(call(real));
  return real[0];
}
