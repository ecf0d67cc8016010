/**
 * Makes every pointer generic, which also moves allocas out of address space 5. Variables keep
 * their space, and are used through casts.
 *
 * LLVM cannot change a value's type in place, and address spaces are in the types of allocas,
 * parameters, virtual tables and debug records alike. So this step works on the module's text.
 */
import { bindLlvm } from "../llvm/ffi.ts";
import { copyAttachedMetadata } from "../llvm/global-metadata.ts";
import { addressSpaces, constPointerCast, IrModule, types, type Variable } from "../llvm/index.ts";

const c = bindLlvm({
  LLVMGetUnnamedAddress: ["int", "ref"],
  LLVMSetUnnamedAddress: ["void", "ref", "int"],
});

/** x86-64 and NVPTX agree on the layout of every type that device code has. */
export const neutralDataLayout = "e-i64:64-i128:128-n8:16:32:64-S128";

const mentions = new RegExp(
  [
    /("[^"]*"|;.*)/, // Strings and comments are matched so that nothing inside them is.
    /(?<=[ ([{<])(addrspacecast)(?= )/,
    /,? addrspace\(\d+\)/,
    /, dwarfAddressSpace: \d+/,
    /DW_OP_constu, \d+, DW_OP_swap, DW_OP_xderef(?:, )?/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "g",
);

/** A GPU's constant memory is small, and slow when lanes differ, so only `__constant__` variables go there. */
function spaceOf(variable: Variable): number {
  const space = variable.type.addressSpace;
  if (space === addressSpaces.shared) return space;
  return space === addressSpaces.constant && variable.isExternallyInitialized ? space : addressSpaces.global;
}

/** Replaces a variable by one in `space`, whose initial value may be of another type. */
export function recreateVariable(old: Variable, space: number, initializer = old.initializer): void {
  const { name } = old;
  const made = IrModule.containing(old).addVariable("", initializer?.type ?? old.valueType, space);
  made.initializer = initializer;
  made.linkage = old.linkage;
  made.alignment = old.alignment;
  made.isReadOnly = old.isReadOnly;
  made.isExternallyInitialized = old.isExternallyInitialized;
  c.LLVMSetUnnamedAddress(made.ref, c.LLVMGetUnnamedAddress(old.ref));
  copyAttachedMetadata(old, made);
  old.replaceUsesWith(constPointerCast(made, old.type));
  old.erase();
  made.name = name;
}

/** Consumes `source`. */
export function eraseAddressSpaces(source: IrModule): IrModule {
  const spaces = source.variables.map(spaceOf);
  source.dataLayout = neutralDataLayout;
  source.triple = "";
  const text = source
    .toString()
    .replace(mentions, (_, kept?: string, cast?: string) => kept ?? (cast ? "bitcast" : ""));
  source.dispose();

  const module = IrModule.parse(text, "device code");
  module.variables.forEach((variable, index) => recreateVariable(variable, spaces[index]));
  for (const instruction of module.definedFunctions.flatMap((func) => func.instructions)) {
    if (instruction.opcode === "bitcast" && instruction.type === types.ptr)
      instruction.replaceWith(instruction.operand(0));
  }
  return module;
}
