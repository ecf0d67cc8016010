/** IEEE half precision, which Node 20 has no typed array for. */

const infinityBits = 0x7c00;
const smallestExponent = -14;
const fractionSteps = 1024;

function roundToEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 === 1 ? rounded - 1 : rounded;
}

export function toHalf(value: number): number {
  if (Number.isNaN(value)) return 0x7e00;
  const sign = value < 0 || Object.is(value, -0) ? 0x8000 : 0;
  const magnitude = Math.min(Math.abs(value), 2 ** 16);
  const exponent = Math.max(Math.floor(Math.log2(magnitude)), smallestExponent);
  // The steps include the leading 1, which adds one to the exponent's field, as does a carry from rounding.
  const steps = roundToEven((magnitude / 2 ** exponent) * fractionSteps);
  return sign | Math.min((exponent - smallestExponent) * fractionSteps + steps, infinityBits);
}

export function fromHalf(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const field = (bits & infinityBits) >> 10;
  const fraction = (bits & 0x3ff) / fractionSteps;
  if (field === 31) return fraction ? NaN : sign * Infinity;
  return sign * (field === 0 ? fraction * 2 ** smallestExponent : (1 + fraction) * 2 ** (field - 15));
}
