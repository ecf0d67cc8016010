import fc from "fast-check";
import { expect, test } from "vitest";
import { RangeIndex } from "../../src/runtime/memory/range-index.ts";
import { RangeValues } from "../../src/runtime/memory/range-values.ts";

const base = 2 ** 46;
const size = fc.tuple(fc.integer({ min: 1, max: 300 }), fc.nat(5)).map(([digits, scale]) => digits * 16 ** scale);

test("the index finds each live range from its first, middle and last byte, and nothing in the gaps", () => {
  const layout = fc.array(fc.record({ size, gap: fc.nat(300), isDeleted: fc.boolean() }));
  const property = fc.property(layout, (entries) => {
    const index = new RangeIndex();
    let end = base;
    const ranges = entries.map((entry) => ({ ...entry, start: end + entry.gap, end: (end += entry.gap + entry.size) }));
    for (const range of ranges) index.add(range);
    for (const range of ranges) if (range.isDeleted) index.delete(range);
    for (const range of ranges) {
      for (const address of [range.start, range.start + Math.floor(range.size / 2), range.end - 1]) {
        expect(index.containing(address)).toBe(range.isDeleted ? undefined : range);
      }
      if (range.gap > 0) expect(index.containing(range.start - 1)).toBeUndefined();
    }
  });
  fc.assert(property, { seed: 1 });
});

test("a range that was added twice is found until it is deleted twice", () => {
  const index = new RangeIndex();
  const around = { start: base - 8, end: base + 8 };
  const twins = [4, 4000].map((size) => ({ start: base, end: base + size }));
  for (const range of [...twins, around]) index.add(range);
  index.delete(index.startingAt(base));
  index.delete(index.startingAt(base));
  expect(index.startingAt(base)).toBeUndefined();
  expect(index.containing(base)).toBe(around);
});

test("values over ranges agree with an array", () => {
  const span = fc.tuple(fc.nat(15), fc.integer({ min: 1, max: 8 }));
  const property = fc.property(fc.array(fc.tuple(span, fc.nat(2))), span, (changes, [start, length]) => {
    const values = new RangeValues(0);
    const model = new Array(24).fill(0);
    for (const [[from, count], value] of changes) {
      values.set(from, from + count, value);
      model.fill(value, from, from + count);
    }
    const distinct = new Set(model.slice(start, start + length));
    expect(values.get(start, start + length)).toBe(distinct.size === 1 ? model[start] : undefined);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
