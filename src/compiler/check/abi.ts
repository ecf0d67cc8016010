/** The compiler's side of native/check/check_abi.h. */
import {
  type Builder,
  constBytes,
  constInt,
  constStruct,
  type Func,
  type IrModule,
  type Operand,
  type SourceLocation,
  Type,
  types,
  type Value,
  type Variable,
  zeroOf,
} from "../llvm/index.ts";

export const moduleSymbol = "rosehip.check";
export const abiVersion = 1;
/** Everything that checking adds to a module has a name that starts so. */
export const ownPrefix = "rosehip.check.";

export const siteFlags = { reads: 1, writes: 2, atomic: 4, systemWide: 8, mayBePadding: 16, blockWide: 32 } as const;
export const spaces = { global: 0, shared: 1, private: 2 } as const;

/** The parameters of each hook, in the order of the table. */
const hookParams = {
  read: ["ptr", "ptr"],
  write: ["ptr", "ptr", "i64"],
  range: ["ptr", "ptr", "i64"],
  atomic: ["ptr", "ptr"],
  observed: ["ptr"],
  fence: ["i32"],
  arrive: ["ptr", "i64"],
  outside: ["ptr", "i64", "i64", "i32"],
} as const;
export type Hook = keyof typeof hookParams;
export const hooks = Object.keys(hookParams) as Hook[];

/** LLVM's encoding of memory(argmem: read, inaccessiblemem: readwrite). */
const readsArgumentsAndOwnState = 0b1101;

/** A hook is a declared function until the last pass, so that no analysis takes it for an indirect call. */
function declareHook(module: IrModule, hook: Hook): Func {
  const known = module.findFunction(ownPrefix + hook);
  if (known) return known;
  const params = hookParams[hook].map((name) => types[name]);
  const func = module.addFunction(ownPrefix + hook, Type.function(types.void, params));
  func.attributes().add("nounwind");
  // These must keep their place beside the accesses that they order.
  if (!["atomic", "observed", "fence"].includes(hook)) func.attributes().add("memory", readsArgumentsAndOwnState);
  params.forEach((type, index) => type === types.ptr && func.attributes(index).add("nocapture"));
  return func;
}

export function callHook(builder: Builder, hook: Hook, args: readonly Operand[]): void {
  builder.call(declareHook(builder.module, hook), args);
}

export interface Site {
  readonly flags: number;
  readonly bytes?: number;
  readonly alignment?: number;
  readonly location?: SourceLocation;
  readonly variable?: string;
}

/** Makes the data that hooks are given. */
export class CheckData {
  private readonly strings = new Map<string, Variable>();

  constructor(private readonly module: IrModule) {}

  add(name: string, value: Value): Variable {
    const variable = this.module.addVariable(ownPrefix + name, value.type);
    variable.initializer = value;
    variable.linkage = "private";
    return variable;
  }

  string(text: string): Variable {
    if (!this.strings.has(text)) this.strings.set(text, this.add("text", constBytes(Buffer.from(`${text}\0`))));
    return this.strings.get(text)!;
  }

  site({ flags, bytes = 0, alignment = 1, location, variable }: Site): Variable {
    const numbers = [0, flags, bytes, alignment, location?.line ?? 0, location?.column ?? 0];
    const texts = [this.string(location?.file ?? ""), variable ? this.string(variable) : zeroOf(types.ptr)];
    return this.add("site", constStruct([...numbers.map((number) => constInt(types.i32, number)), ...texts]));
  }
}
