/** Resolves C type spellings against the table, and lays types out as x86-64 Linux does. */
import type { HandleKind, RecordEntry } from "./schema.ts";
import { types } from "./types/index.ts";

export type Scalar = "i8" | "u8" | "i16" | "u16" | "i32" | "u32" | "i64" | "u64" | "f32" | "f64" | "bool";

/** Each scalar as C spells it. */
export const scalarNames: Readonly<Record<Scalar, string>> = {
  bool: "bool",
  i8: "int8_t",
  u8: "uint8_t",
  i16: "int16_t",
  u16: "uint16_t",
  i32: "int32_t",
  u32: "uint32_t",
  i64: "int64_t",
  u64: "uint64_t",
  f32: "float",
  f64: "double",
};

interface Sized {
  readonly size: number;
  readonly align: number;
}

export interface FieldLayout {
  readonly name: string;
  readonly offset: number;
  readonly type: CType;
  /** For a bit field: its place in the 32-bit word at `offset`. */
  readonly bitOffset?: number;
  readonly bits?: number;
}

export interface RecordType extends Sized {
  readonly kind: "struct" | "union";
  /** Empty for a type that is declared in place. */
  readonly name: string;
  /** With the fields of anonymous members hoisted. */
  readonly fields: readonly FieldLayout[];
}

export type CType =
  | RecordType
  | (Sized &
      (
        | { readonly kind: "void" }
        | { readonly kind: "scalar"; readonly scalar: Scalar }
        | { readonly kind: "enum"; readonly name: string }
        | { readonly kind: "handle"; readonly name: string; readonly handle: HandleKind }
        | { readonly kind: "callback"; readonly name: string }
        | { readonly kind: "pointer"; readonly to: CType }
        | { readonly kind: "array"; readonly of: CType; readonly length: number }
      ));

const scalars: Readonly<Record<string, readonly [Scalar, number]>> = {
  bool: ["bool", 1],
  char: ["i8", 1],
  "unsigned char": ["u8", 1],
  "unsigned short": ["u16", 2],
  int: ["i32", 4],
  unsigned: ["u32", 4],
  uint32_t: ["u32", 4],
  "long long": ["i64", 8],
  "unsigned long long": ["u64", 8],
  uint64_t: ["u64", 8],
  size_t: ["u64", 8],
  float: ["f32", 4],
  double: ["f64", 8],
};

const pointerSized = { size: 8, align: 8 } as const;

function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

function layOut(name: string, record: RecordEntry): RecordType {
  const fields: FieldLayout[] = [];
  let nextBit = 0;
  let size = 0;
  let align = 1;
  for (const field of record.fields) {
    const element = typeof field.type === "string" ? typeOf(field.type) : layOut("", field.type);
    const { length, bits } = field;
    const type: CType = length
      ? { kind: "array", of: element, length, size: element.size * length, align: element.align }
      : element;
    if (record.kind === "union") nextBit = 0;
    const unitBits = type.align * 8;
    const sharesUnit = bits !== undefined && (nextBit % unitBits) + bits <= unitBits;
    const startBit = sharesUnit ? nextBit : roundUp(nextBit, unitBits);
    const bitOffset = startBit % unitBits;
    const offset = (startBit - bitOffset) / 8;

    if (field.name === "" && "fields" in type) {
      fields.push(...type.fields.map((inner) => ({ ...inner, offset: offset + inner.offset })));
    } else {
      fields.push({ name: field.name, offset, type, ...(bits ? { bitOffset, bits } : {}) });
    }
    nextBit = startBit + (bits ?? type.size * 8);
    size = Math.max(size, offset + type.size);
    align = Math.max(align, type.align);
  }
  return { kind: record.kind, name, fields, size: roundUp(size, align), align };
}

/** Gives the meaning of a spelling such as "const hipGraphNode_t*". Aliases and `const` vanish. */
export function typeOf(spelling: string): CType {
  const name = spelling.replace(/\b(const|struct)\b/g, "").trim();
  if (name.endsWith("*")) return { kind: "pointer", to: typeOf(name.slice(0, -1)), ...pointerSized };
  if (name === "void") return { kind: "void", size: 0, align: 1 };
  if (name in scalars) {
    const [scalar, size] = scalars[name];
    return { kind: "scalar", scalar, size, align: size };
  }

  const entry = types.get(name);
  if (!entry) throw new Error(`the API table has no type "${name}"`);
  switch (entry.kind) {
    case "alias":
      return typeOf(entry.type);
    case "enum":
      return { kind: "enum", name, size: 4, align: 4 };
    case "handle":
      return { kind: "handle", name, handle: entry.handle, ...pointerSized };
    case "callback":
      return { kind: "callback", name, ...pointerSized };
    default:
      return layOut(name, entry);
  }
}

/** The layout of a named struct or union. */
export function layoutOf(name: string): RecordType {
  const type = typeOf(name);
  if (!("fields" in type)) throw new Error(`${name} is no struct or union`);
  return type;
}
