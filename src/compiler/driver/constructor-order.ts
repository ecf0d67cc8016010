/**
 * Clang registers a file's kernels after it has run the file's static constructors, so those could
 * neither launch them nor use a `__managed__` variable. This moves the registration to the front.
 */

// ELF64's sizes and offsets.
const header = { sectionTable: 0x28, sectionCount: 0x3c } as const;
const section = { bytes: 64, type: 4, offset: 24, size: 32, link: 40, info: 44 } as const;
const symbol = { bytes: 24, name: 0, section: 6, value: 8 } as const;
const relocation = { bytes: 24, target: 8, symbol: 12, addend: 16 } as const;
const sectionTypes = { relocations: 4, initArray: 14 } as const;

const registration = Buffer.from("__hip_module_ctor\0");

class ObjectFile {
  constructor(private readonly bytes: Buffer) {}

  private number(at: number): number {
    return Number(this.bytes.readBigInt64LE(at));
  }

  private section(index: number): number {
    return this.number(header.sectionTable) + index * section.bytes;
  }

  private linkedFrom(table: number, field: "link" | "info"): number {
    return this.section(this.bytes.readUInt32LE(table + section[field]));
  }

  private entries(table: number, entryBytes: number): number[] {
    const start = this.number(table + section.offset);
    return Array.from(
      { length: this.number(table + section.size) / entryBytes },
      (_, index) => start + index * entryBytes,
    );
  }

  /** The tables of relocations that fill constructor arrays. */
  constructorTables(): number[] {
    // A count too large for the header is kept in the first section.
    const count = this.bytes.readUInt16LE(header.sectionCount) || this.number(this.section(0) + section.size);
    const typeOf = (at: number): number => this.bytes.readUInt32LE(at + section.type);
    return Array.from({ length: count }, (_, index) => this.section(index)).filter(
      (at) => typeOf(at) === sectionTypes.relocations && typeOf(this.linkedFrom(at, "info")) === sectionTypes.initArray,
    );
  }

  putRegistrationFirst(table: number): void {
    const { bytes } = this;
    const relocations = this.entries(table, relocation.bytes);
    if (relocations.length < 2) return;
    const symbolTable = this.linkedFrom(table, "link");
    const names = this.number(this.linkedFrom(symbolTable, "link") + section.offset);
    const symbols = this.entries(symbolTable, symbol.bytes);
    const wanted = symbols.find((at) => {
      const name = names + bytes.readUInt32LE(at + symbol.name);
      return bytes.subarray(name, name + registration.length).equals(registration);
    });
    if (wanted === undefined) return;

    const placeOf = (at: number, addend: number): string =>
      `${bytes.readUInt16LE(at + symbol.section)}+${this.number(at + symbol.value) + addend}`;
    const targetOf = (at: number): string =>
      placeOf(symbols[bytes.readUInt32LE(at + relocation.symbol)], this.number(at + relocation.addend));
    const found = relocations.findIndex((at) => targetOf(at) === placeOf(wanted, 0));
    // Each relocation keeps its offset, and takes the target of the one before.
    const targets = relocations.map((at) => Buffer.from(bytes.subarray(at + relocation.target, at + relocation.bytes)));
    if (found > 0) targets.unshift(...targets.splice(found, 1));
    relocations.forEach((at, index) => targets[index].copy(bytes, at + relocation.target));
  }
}

/** Edits a host object in place. Bitcode for link-time optimisation stays as it is. */
export function registerKernelsFirst(object: Buffer): void {
  if (object.toString("latin1", 0, 4) !== "\x7fELF") return;
  const file = new ObjectFile(object);
  for (const table of file.constructorTables()) file.putRegistrationFirst(table);
}
