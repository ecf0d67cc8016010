/** Reads and writes C values in the caller's memory. generated/structs.ts builds each struct from these. */
import type { Address, CallerMemory } from "./caller-memory.ts";

/** A struct's fields, any of which may be left out. */
export type Fields<T> = T extends Uint8Array
  ? Uint8Array | string
  : T extends readonly (infer Element)[]
    ? readonly Fields<Element>[]
    : T extends object
      ? { readonly [Name in keyof T]?: Fields<T[Name]> }
      : T;

export interface Layout<T> {
  readonly size: number;
  /** Of a union, this reads every member. */
  read(memory: CallerMemory, at: Address): T;
  /** Fields that are left out become zero. Of a union, give only the member that is meant. */
  write(memory: CallerMemory, at: Address, value: Fields<T>): void;
}

export const u8: Layout<number> = { size: 1, read: (m, at) => m.readU8(at), write: (m, at, v) => m.writeU8(at, v) };
export const u16: Layout<number> = { size: 2, read: (m, at) => m.readU16(at), write: (m, at, v) => m.writeU16(at, v) };
export const i32: Layout<number> = { size: 4, read: (m, at) => m.readI32(at), write: (m, at, v) => m.writeI32(at, v) };
export const u32: Layout<number> = { size: 4, read: (m, at) => m.readU32(at), write: (m, at, v) => m.writeU32(at, v) };
export const u64: Layout<number> = { size: 8, read: (m, at) => m.readU64(at), write: (m, at, v) => m.writeU64(at, v) };
export const f32: Layout<number> = { size: 4, read: (m, at) => m.readF32(at), write: (m, at, v) => m.writeF32(at, v) };
export const f64: Layout<number> = { size: 8, read: (m, at) => m.readF64(at), write: (m, at, v) => m.writeF64(at, v) };
export const bigU64: Layout<bigint> = {
  size: 8,
  read: (memory, at) => memory.readBigU64(at),
  write: (memory, at, value) => memory.writeBigU64(at, value),
};

export function bytes(size: number): Layout<Uint8Array> {
  return {
    size,
    read: (memory, at) => memory.readBytes(at, size),
    write(memory, at, value) {
      if (typeof value === "string") memory.writeString(at, value, size);
      else memory.writeBytes(at, value.subarray(0, size));
    },
  };
}

export function bitField(offset: number, width: number): Layout<number> {
  const mask = (2 ** width - 1) << offset;
  return {
    size: 4,
    read: (memory, at) => (memory.readU32(at) & mask) >>> offset,
    write: (memory, at, value) => memory.writeI32(at, (memory.readU32(at) & ~mask) | ((value << offset) & mask)),
  };
}

export function readArray<T>(memory: CallerMemory, element: Layout<T>, at: Address, length: number): T[] {
  const values: T[] = [];
  for (let index = 0; index < length; index++) values.push(element.read(memory, at + index * element.size));
  return values;
}

export function writeArray<T>(
  memory: CallerMemory,
  element: Layout<T>,
  at: Address,
  values: readonly Fields<T>[],
): void {
  values.forEach((value, index) => element.write(memory, at + index * element.size, value));
}

export function array<T>(element: Layout<T>, length: number): Layout<T[]> {
  return {
    size: element.size * length,
    read: (memory, at) => readArray(memory, element, at, length),
    write: (memory, at, values) => writeArray(memory, element, at, values.slice(0, length)),
  };
}

type Member = readonly [name: string, offset: number, layout: Layout<unknown>];

/** `describe` runs on first use, which keeps unused structs out of start-up. */
export function record<T>(size: number, describe: () => readonly Member[]): Layout<T> {
  let members: readonly Member[] | undefined;
  return {
    size,
    read(memory, at) {
      const value: Record<string, unknown> = {};
      for (const member of (members ??= describe())) value[member[0]] = member[2].read(memory, at + member[1]);
      return value as T;
    },
    write(memory, at, value) {
      memory.zero(at, size);
      for (const member of (members ??= describe())) {
        const field = (value as Record<string, unknown>)[member[0]];
        if (field !== undefined) member[2].write(memory, at + member[1], field);
      }
    },
  };
}
