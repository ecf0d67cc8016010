/** Gives the core a type and a layout for each struct of the table. */
import { layoutOf, type CType, type FieldLayout, type RecordType, type Scalar } from "../../api/layout.ts";
import { types } from "../../api/types/index.ts";

interface Binding {
  readonly type: string;
  readonly layout: string;
}

const scalarLayouts: Record<Scalar, string> = {
  bool: "u8",
  i8: "u8",
  u8: "u8",
  i16: "u16",
  u16: "u16",
  i32: "i32",
  u32: "u32",
  i64: "u64",
  u64: "u64",
  f32: "f32",
  f64: "f64",
};

function bindType(type: CType): Binding {
  switch (type.kind) {
    case "struct":
    case "union":
      return type.name ? { type: type.name, layout: type.name } : bindRecord(type);
    case "array": {
      if (type.of.size === 1) return { type: "Uint8Array", layout: `c.bytes(${type.length})` };
      const element = bindType(type.of);
      return { type: `${element.type}[]`, layout: `c.array(${element.layout}, ${type.length})` };
    }
    case "scalar":
      return { type: "number", layout: `c.${scalarLayouts[type.scalar]}` };
    case "enum":
      return { type: "number", layout: "c.i32" };
    default:
      return { type: "number", layout: "c.u64" };
  }
}

function bindField(field: FieldLayout): Binding {
  if (field.bits) return { type: "number", layout: `c.bitField(${field.bitOffset}, ${field.bits})` };
  // User data may be any 64 bits, which a number would round.
  if (field.name === "userData") return { type: "bigint", layout: "c.bigU64" };
  return bindType(field.type);
}

function bindRecord(record: RecordType): Binding {
  const fields = record.fields.map((field) => ({ ...field, ...bindField(field) }));
  const members = fields.map(({ name, offset, layout }) => `["${name}", ${offset}, ${layout}]`);
  return {
    type: `{ ${fields.map(({ name, type }) => `${name}: ${type}`).join("; ")} }`,
    layout: `/* @__PURE__ */ c.record(${record.size}, () => [${members.join(", ")}])`,
  };
}

export function generate(): Record<string, string> {
  const lines = ['import * as c from "../layout.ts";'];
  for (const [name, entry] of types) {
    if (entry.kind !== "struct" && entry.kind !== "union") continue;
    const { type, layout } = bindRecord(layoutOf(name));
    lines.push("", `export interface ${name} ${type}`, `export const ${name}: c.Layout<${name}> = ${layout};`);
  }
  return { "src/runtime/generated/structs.ts": `${lines.join("\n")}\n` };
}
