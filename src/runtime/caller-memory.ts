/** A pointer as a number. Addresses are below 2^53, but never below 2^32: use no bitwise operator on one. */
export type Address = number;

/**
 * The memory of the calling program. An access through a null pointer throws hipErrorInvalidValue.
 * A 64-bit value that is read as a number rounds above 2^53, and the largest one reads back as itself.
 */
export interface CallerMemory {
  readU8(at: Address): number;
  readU16(at: Address): number;
  readI32(at: Address): number;
  readU32(at: Address): number;
  /** Also for pointers, handles and sizes. */
  readU64(at: Address): number;
  readBigU64(at: Address): bigint;
  readF32(at: Address): number;
  readF64(at: Address): number;
  readBytes(at: Address, size: number): Uint8Array;
  /** UTF-8, up to the first NUL or for `size` bytes. */
  readString(at: Address, size?: number): string;

  writeU8(at: Address, value: number): void;
  writeU16(at: Address, value: number): void;
  writeI32(at: Address, value: number): void;
  writeU32(at: Address, value: number): void;
  writeU64(at: Address, value: number): void;
  writeBigU64(at: Address, value: bigint): void;
  writeF32(at: Address, value: number): void;
  writeF64(at: Address, value: number): void;
  writeBytes(at: Address, bytes: Uint8Array): void;
  /** Writes as much as fits in `capacity` bytes, and always a NUL. */
  writeString(at: Address, text: string, capacity: number): void;
  zero(at: Address, size: number): void;

  /** A C string that lasts for ever. The same text gives the same address. */
  intern(text: string): Address;
  /** Zeroed memory for what the API lends to the program, such as a node's parameters. */
  allocate(size: number): Address;
  release(at: Address): void;
}
