/** The compiler's side of native/check/check_abi.h. */
import {
  type Builder,
  constBytes,
  constInt,
  constStruct,
  type Func,
  type Instruction,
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
export const abiVersion = 2;
/** Everything that checking adds to a module has a name that starts so. */
export const ownPrefix = "rosehip.check.";

export const siteFlags = {
  reads: 1,
  writes: 2,
  atomic: 4,
  systemWide: 8,
  mayBePadding: 16,
  blockWide: 32,
  hasValue: 64,
  cannotRace: 128,
  needsAllBytes: 256,
  volatileData: 512,
} as const;
export const spaces = { global: 0, shared: 1, private: 2 } as const;

const warpAccess = ["ptr", "ptr", "i64", "i32", "i64", "i32", "ptr", "ptr"] as const;

/** The parameters of each hook, in the order of the table. */
const hookParams = {
  read: ["ptr", "ptr", "ptr"],
  write: ["ptr", "ptr", "ptr", "i64"],
  range: ["ptr", "ptr", "ptr", "i64"],
  atomic: ["ptr", "ptr", "ptr"],
  observed: ["ptr"],
  fence: ["i32"],
  barrier: ["ptr"],
  mask: ["ptr", "i64"],
  outside: ["ptr", "i64", "i64", "i32"],
  thread: ["i32"],
  warpRead: warpAccess,
  warpWrite: warpAccess,
  warpAtomic: warpAccess,
  warpBarrier: ["ptr", "i64", "i32"],
  warpMeeting: ["i64", "i32"],
  suspectMask: ["ptr", "i64", "i64"],
} as const;
export type Hook = keyof typeof hookParams;
export const hooks = Object.keys(hookParams) as Hook[];

/** LLVM's encoding of memory(argmem: read, inaccessiblemem: readwrite). */
const readsArgumentsAndOwnState = 0b1101;

/** They must stay beside the accesses that they order, or they read through addresses that lie in memory. */
const keepsItsPlace = new Set<Hook>(["atomic", "observed", "fence", "warpRead", "warpWrite", "warpAtomic"]);

/** A hook is a declared function until the last pass, so that no analysis takes it for an indirect call. */
function declareHook(module: IrModule, hook: Hook): Func {
  const known = module.findFunction(ownPrefix + hook);
  if (known) return known;
  const params = hookParams[hook].map((name) => types[name]);
  const func = module.addFunction(ownPrefix + hook, Type.function(types.void, params));
  func.attributes().add("nounwind").add("nomerge");
  if (!keepsItsPlace.has(hook)) func.attributes().add("memory", readsArgumentsAndOwnState);
  params.forEach((type, index) => type === types.ptr && func.attributes(index).add("nocapture"));
  return func;
}

export function callHook(builder: Builder, hook: Hook, args: readonly Operand[]): void {
  builder.call(declareHook(builder.module, hook), args);
}

export function hookOf(call: Instruction): Hook | undefined {
  const name = call.callee?.name;
  return name?.startsWith(ownPrefix) ? hooks.find((hook) => ownPrefix + hook === name) : undefined;
}

export interface Site {
  readonly flags: number;
  readonly bytes?: number;
  readonly alignment?: number;
  readonly location?: SourceLocation;
  readonly variable?: { readonly name?: string; readonly bytes: number };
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
    const fields = [
      ...numbers.map((number) => constInt(types.i32, number)),
      this.string(location?.file ?? ""),
      variable?.name ? this.string(variable.name) : zeroOf(types.ptr),
      constInt(types.i64, variable?.bytes ?? 0),
    ];
    return this.add("site", constStruct(fields));
  }
}
