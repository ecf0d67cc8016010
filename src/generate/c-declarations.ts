/** Spells the table's entries as C that is also C++. */
import type { ApiFunction, Constant, Field, Param, RecordEntry, TypeEntry } from "../api/schema.ts";

function indent(lines: readonly string[]): string {
  return lines.join("\n").replace(/^(?!#)/gm, "  ");
}

function declareField({ name, type, length, bits }: Field): string {
  const spelling = typeof type === "string" ? type : spellRecord(type, type.tag ?? "");
  // Some anonymous members hold types of their own, which -pedantic would flag.
  const prefix = name === "" ? "__extension__ " : "";
  return `${prefix}${spelling} ${name}${length ? `[${length}]` : ""}${bits ? ` : ${bits}` : ""};`;
}

function spellRecord({ kind, fields, cppMembers }: RecordEntry, tag: string): string {
  const members = cppMembers ? ["#ifdef __cplusplus", cppMembers, "#endif"] : [];
  return `${kind} ${tag} {\n${indent([...fields.map(declareField), ...members])}\n}`;
}

function declareParams(params: readonly Param[]): string {
  const declare = ({ type, name, default: value }: Param) => `${type} ${name}${value ? ` __dparm(${value})` : ""}`;
  return params.map(declare).join(", ") || "void";
}

export function declareType(name: string, type: TypeEntry): string {
  switch (type.kind) {
    case "alias":
      return `typedef ${type.type} ${name};`;
    case "handle":
      return `typedef ${type.target}* ${name};`;
    case "callback":
      return `typedef void (*${name})(${declareParams(type.params)});`;
    case "enum": {
      const values = Object.entries(type.values).map(([key, value]) => `${key} = ${value},`);
      const attribute = name === "hipError_t" ? "ROSEHIP_NODISCARD " : "";
      return `typedef enum ${attribute}${type.tag ?? name} {\n${indent(values)}\n} ${name};`;
    }
    default:
      return `typedef ${spellRecord(type, type.tag ?? name)} ${name};`;
  }
}

/** The spellings of the types that must be declared before this one. */
export function typesUsedBy(type: TypeEntry): string[] {
  if (type.kind === "alias") return [type.type];
  if (type.kind === "callback") return type.params.map((param) => param.type);
  if (!("fields" in type)) return [];
  return type.fields.flatMap((field) => (typeof field.type === "string" ? field.type : typesUsedBy(field.type)));
}

export function defineConstant(name: string, constant: Constant): string {
  if (typeof constant !== "number") return `#define ${name} ((${constant.type})${constant.value})`;
  // In hexadecimal, 0x80000000 is an unsigned int and not a long.
  return `#define ${name} ${constant < 0 ? `(${constant})` : `0x${constant.toString(16)}`}`;
}

export function declareFunction(entry: ApiFunction): string {
  const { name, symbol, perThread, deprecated } = entry;
  const attribute = deprecated ? `HIP_DEPRECATED("use ${deprecated} instead") ` : "";
  const declare = (as: string) => `${attribute}${entry.returns} ${as}(${declareParams(entry.params)});`;
  const lines = [`/** ${entry.summary} */`, declare(symbol ?? name)];
  if (symbol) lines.push(`#define ${name} ${symbol}`);
  if (perThread) {
    lines.push(declare(`${name}_spt`));
    lines.push("#ifdef HIP_API_PER_THREAD_DEFAULT_STREAM", `#define ${name} ${name}_spt`, "#endif");
  }
  return lines.join("\n");
}
