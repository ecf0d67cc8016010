import { expect, test } from "vitest";
import { fromHalf, toHalf } from "../../src/node/half.ts";

const infinity = 0x7c00;

test("every half survives a round trip, and what lies between two rounds to the nearer or the even one", () => {
  const wrong = [];
  for (let bits = 0; bits < infinity; bits++) {
    const [low, high] = [fromHalf(bits), bits + 1 === infinity ? 65536 : fromHalf(bits + 1)];
    const middle = (low + high) / 2;
    const got = [low, -low, middle * (1 - 2 ** -40), middle, middle * (1 + 2 ** -40)].map(toHalf);
    if (got.join() !== [bits, bits | 0x8000, bits, bits + (bits & 1), bits + 1].join()) wrong.push(bits);
  }
  expect(wrong).toEqual([]);
});

test("the special values", () => {
  expect([1, 65504, 2 ** -24, 1e9, -Infinity].map(toHalf)).toEqual([0x3c00, 0x7bff, 1, infinity, 0xfc00]);
  expect([fromHalf(toHalf(NaN)), fromHalf(infinity)]).toEqual([NaN, Infinity]);
});
