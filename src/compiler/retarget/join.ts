import { demangle } from "../demangle.ts";
import { CompileError } from "../errors.ts";
import { IrModule, type GlobalValue } from "../llvm/index.ts";

function strongDefinitions(module: IrModule): GlobalValue[] {
  return [...module.functions, ...module.variables].filter((each) => each.linkage === "external" && !each.isDeclaration);
}

export function readBitcode(bitcode: Uint8Array): IrModule {
  try {
    return IrModule.parse(bitcode, "device code");
  } catch (error) {
    throw new CompileError((error as Error).message);
  }
}

/** Reads the front end's bitcode for each of a program's sources, and links them. */
export function joinModules(bitcodes: readonly Uint8Array[]): IrModule {
  const modules = bitcodes.map(readBitcode);
  if (modules.length === 1) return modules[0];

  // Clang marks each unit with such a variable, and units without an id get the same one.
  for (const variable of modules.flatMap((module) => module.variables)) {
    if (variable.name.startsWith("__hip_cuid_")) variable.linkage = "internal";
  }
  // LLVM would end the process over a clash.
  const defined = new Set<string>();
  for (const { name } of modules.flatMap(strongDefinitions)) {
    if (defined.has(name)) throw new CompileError(`device symbol '${demangle(name)}' is defined in more than one file`);
    defined.add(name);
  }
  // The linker drops an inline definition that nothing uses yet, though a later file or the host may want it.
  for (const global of modules.flatMap((module) => [...module.functions, ...module.variables])) {
    if (global.linkage === "linkonce_odr") global.linkage = "weak_odr";
  }
  const [joined, ...others] = modules;
  for (const other of others) joined.link(other);
  return joined;
}
