/** The calling program's memory, as a buffer. */
export class ModelMemory {
  bytes = Buffer.alloc(1 << 16);
  next = 4096;
  live = new Set();

  readU8 = (at) => this.bytes.readUInt8(at);
  readI32 = (at) => this.bytes.readInt32LE(at);
  readU32 = (at) => this.bytes.readUInt32LE(at);
  readU64 = (at) => Number(this.readBigU64(at));
  readBigU64 = (at) => this.bytes.readBigUInt64LE(at);
  readBytes = (at, size) => Uint8Array.from(this.bytes.subarray(at, at + size));
  readString = (at, size = 4096) => this.bytes.toString("utf8", at, at + size).split("\0")[0];
  writeI32 = (at, value) => this.bytes.writeInt32LE(value, at);
  writeU32 = (at, value) => this.bytes.writeUInt32LE(value, at);
  writeU64 = (at, value) => this.bytes.writeBigUInt64LE(BigInt(value), at);
  zero = (at, size) => this.bytes.fill(0, at, at + size);

  /** Memory of the program's own. */
  place(content) {
    const at = this.next;
    this.bytes.set(Buffer.from(content), at);
    this.next += Math.ceil((content.length + 1) / 8) * 8;
    return at;
  }

  allocate(size) {
    const at = this.place(Buffer.alloc(size));
    this.live.add(at);
    return at;
  }

  release(at) {
    if (!this.live.delete(at)) throw new Error(`${at} is not allocated`);
  }
}
