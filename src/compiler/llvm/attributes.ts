import { bindLlvm, context, readRefs, readText, type Ref } from "./ffi.ts";
import { Type } from "./type.ts";

const c = bindLlvm({
  LLVMGetEnumAttributeKindForName: ["uint", "text", "size"],
  LLVMCreateEnumAttribute: ["ref", "ref", "uint", "u64"],
  LLVMCreateTypeAttribute: ["ref", "ref", "uint", "ref"],
  LLVMCreateStringAttribute: ["ref", "ref", "text", "uint", "text", "uint"],
  LLVMGetEnumAttributeValue: ["u64", "ref"],
  LLVMGetTypeAttributeValue: ["ref", "ref"],
  LLVMGetStringAttributeKind: ["ref", "ref", "out"],
  LLVMGetStringAttributeValue: ["ref", "ref", "out"],
  LLVMIsStringAttribute: ["int", "ref"],
});

function bindOwner(
  names: Record<"add" | "count" | "list" | "getEnum" | "getString" | "removeEnum" | "removeString", string>,
) {
  const bind = <const S extends Parameters<typeof bindLlvm>[0][string]>(name: string, signature: S) => {
    const api = bindLlvm({ [name]: signature });
    return ((...args: unknown[]) => (api[name] as (...args: unknown[]) => unknown)(...args)) as (typeof api)[string];
  };
  return {
    add: bind(names.add, ["void", "ref", "int", "ref"]),
    count: bind(names.count, ["uint", "ref", "int"]),
    list: bind(names.list, ["void", "ref", "int", "out"]),
    getEnum: bind(names.getEnum, ["ref", "ref", "int", "uint"]),
    getString: bind(names.getString, ["ref", "ref", "int", "text", "uint"]),
    removeEnum: bind(names.removeEnum, ["void", "ref", "int", "uint"]),
    removeString: bind(names.removeString, ["void", "ref", "int", "text", "uint"]),
  };
}

const owners = {
  function: bindOwner({
    add: "LLVMAddAttributeAtIndex",
    count: "LLVMGetAttributeCountAtIndex",
    list: "LLVMGetAttributesAtIndex",
    getEnum: "LLVMGetEnumAttributeAtIndex",
    getString: "LLVMGetStringAttributeAtIndex",
    removeEnum: "LLVMRemoveEnumAttributeAtIndex",
    removeString: "LLVMRemoveStringAttributeAtIndex",
  }),
  call: bindOwner({
    add: "LLVMAddCallSiteAttribute",
    count: "LLVMGetCallSiteAttributeCount",
    list: "LLVMGetCallSiteAttributes",
    getEnum: "LLVMGetCallSiteEnumAttribute",
    getString: "LLVMGetCallSiteStringAttribute",
    removeEnum: "LLVMRemoveCallSiteEnumAttribute",
    removeString: "LLVMRemoveCallSiteStringAttribute",
  }),
};

/** Values of the `memory` attribute. */
export const memoryEffects = {
  none: 0,
  readsArguments: 1,
  arguments: 3,
  inaccessible: 12,
  reads: 21,
  any: 63,
} as const;

/** Zero for a name that LLVM keeps as a string. */
function kindOf(name: string): number {
  return c.LLVMGetEnumAttributeKindForName(name, name.length);
}

/** The attributes of a function or a call: its own, its result's or one parameter's. */
export class Attributes {
  private readonly api: typeof owners.function;
  private readonly index: number;

  constructor(
    owner: keyof typeof owners,
    private readonly ref: Ref,
    of: "self" | "result" | number,
  ) {
    this.api = owners[owner];
    this.index = of === "self" ? -1 : of === "result" ? 0 : of + 1;
  }

  has(name: string): boolean {
    return this.find(name) !== 0;
  }

  number(name: string): number | undefined {
    const attribute = this.find(name);
    return attribute === 0 ? undefined : Number(c.LLVMGetEnumAttributeValue(attribute));
  }

  type(name: string): Type | undefined {
    const attribute = this.find(name);
    return attribute === 0 ? undefined : Type.of(c.LLVMGetTypeAttributeValue(attribute));
  }

  text(name: string): string | undefined {
    const attribute = this.find(name);
    return attribute === 0 ? undefined : readText((length) => c.LLVMGetStringAttributeValue(attribute, length));
  }

  /** The names of the attributes that are strings, such as "target-cpu". */
  get textNames(): string[] {
    return this.all()
      .filter((attribute) => c.LLVMIsStringAttribute(attribute))
      .map((attribute) => readText((length) => c.LLVMGetStringAttributeKind(attribute, length)));
  }

  add(name: string, value?: number | string | Type): this {
    this.api.add(this.ref, this.index, createAttribute(name, value));
    return this;
  }

  remove(...names: string[]): this {
    for (const name of names) {
      const kind = kindOf(name);
      if (kind === 0) this.api.removeString(this.ref, this.index, name, name.length);
      else this.api.removeEnum(this.ref, this.index, kind);
    }
    return this;
  }

  copyFrom(other: Attributes): this {
    for (const attribute of other.all()) this.api.add(this.ref, this.index, attribute);
    return this;
  }

  private all(): Ref[] {
    return readRefs(this.api.count(this.ref, this.index), (array) => this.api.list(this.ref, this.index, array));
  }

  private find(name: string): Ref {
    const kind = kindOf(name);
    if (kind === 0) return this.api.getString(this.ref, this.index, name, name.length);
    return this.api.getEnum(this.ref, this.index, kind);
  }
}

function createAttribute(name: string, value?: number | string | Type): Ref {
  const kind = kindOf(name);
  if (value instanceof Type) return c.LLVMCreateTypeAttribute(context(), kind, value.ref);
  if (kind !== 0) return c.LLVMCreateEnumAttribute(context(), kind, Number(value ?? 0));
  const text = String(value ?? "");
  return c.LLVMCreateStringAttribute(context(), name, name.length, text, Buffer.byteLength(text));
}
