import { demangle } from "../demangle.ts";
import { CompileError } from "../errors.ts";
import { IrModule, type GlobalValue } from "../llvm/index.ts";

function globalsOf(module: IrModule): GlobalValue[] {
  return [...module.functions, ...module.variables];
}

function strongDefinitions(module: IrModule): GlobalValue[] {
  return globalsOf(module).filter((each) => each.linkage === "external" && !each.isDeclaration);
}

/**
 * With -fgpu-rdc, clang gives a static variable a unique name once host code uses it. Device code
 * that came earlier in the file is left with the plain name.
 */
function uniteStaticNames(module: IrModule): void {
  const renamed = module.variables.filter((variable) => /\.static\.\w+$/.test(variable.name));
  for (const variable of renamed) {
    const plain = module.findVariable(variable.name.replace(/\.static\.\w+$/, ""));
    plain?.replaceUsesWith(variable);
    plain?.erase();
  }
}

export function readBitcode(bitcode: Uint8Array): IrModule {
  let module: IrModule;
  try {
    module = IrModule.parse(bitcode, "device code");
  } catch (error) {
    throw new CompileError((error as Error).message);
  }
  uniteStaticNames(module);
  return module;
}

/** Adds each spare module that defines something still undefined, as a linker takes members from an archive. */
function withNeeded(required: readonly IrModule[], spares: readonly IrModule[]): IrModule[] {
  const providers = new Map<string, IrModule>();
  for (const module of [...required, ...spares]) {
    for (const { name, linkage, isDeclaration } of globalsOf(module)) {
      const isVisible = !isDeclaration && linkage !== "internal" && linkage !== "private";
      if (isVisible && !providers.has(name)) providers.set(name, module);
    }
  }
  const taken = new Set(required);
  for (const module of taken) {
    for (const global of globalsOf(module)) if (global.isDeclaration) taken.add(providers.get(global.name) ?? module);
  }
  return [...taken];
}

/** Links the front end's bitcode for a program's sources, with those of `spares` that they need. */
export function joinModules(bitcodes: readonly Uint8Array[], spares: readonly Uint8Array[] = []): IrModule {
  const required = bitcodes.map(readBitcode);
  const modules = spares.length > 0 ? withNeeded(required, spares.map(readBitcode)) : required;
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
  for (const global of modules.flatMap(globalsOf)) {
    if (global.linkage === "linkonce_odr") global.linkage = "weak_odr";
  }
  const [joined, ...others] = modules;
  for (const other of others) joined.link(other);
  return joined;
}
