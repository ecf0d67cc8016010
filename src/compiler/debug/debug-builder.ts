/** The part of LLVM's debug information that describes local variables. */
import { pathOfDebugFile } from "../llvm/debug-paths.ts";
import { bindLlvm, context, readText, type Ref } from "../llvm/ffi.ts";
import { attachedMetadata } from "../llvm/global-metadata.ts";
import { metadataKind, type Func, type Instruction, type IrModule, type Value, type Variable } from "../llvm/index.ts";

/** The builder, scope, name, file, line, size and alignment. */
const namedType = ["ref", "ref", "text", "size", "ref", "uint", "u64", "uint"] as const;

const c = bindLlvm({
  LLVMCreateDIBuilder: ["ref", "ref"],
  LLVMDIBuilderCreateBasicType: ["ref", "ref", "text", "size", "u64", "uint", "int"],
  LLVMDIBuilderCreateMemberType: ["ref", ...namedType, "u64", "int", "ref"],
  LLVMDIBuilderCreateStructType: ["ref", ...namedType, "int", "ref", "refs", "uint", "uint", "ref", "text", "size"],
  LLVMDIBuilderCreatePointerType: ["ref", "ref", "ref", "u64", "uint", "uint", "text", "size"],
  LLVMDIBuilderCreateAutoVariable: ["ref", "ref", "ref", "text", "size", "ref", "uint", "ref", "int", "int", "uint"],
  LLVMDIBuilderCreateExpression: ["ref", "ref", "refs", "size"],
  LLVMDIBuilderCreateDebugLocation: ["ref", "ref", "uint", "uint", "ref", "ref"],
  LLVMDIBuilderInsertDeclareRecordBefore: ["ref", "ref", "ref", "ref", "ref", "ref", "ref"],
  LLVMDIGlobalVariableExpressionGetVariable: ["ref", "ref"],
  LLVMDIScopeGetFile: ["ref", "ref"],
  LLVMDIFileGetDirectory: ["ref", "ref", "out"],
  LLVMDIFileGetFilename: ["ref", "ref", "out"],
  LLVMMetadataAsValue: ["ref", "ref", "ref"],
  LLVMValueAsMetadata: ["ref", "ref"],
  LLVMGetOperand: ["ref", "ref", "uint"],
  LLVMGetMDString: ["ref", "ref", "out"],
  LLVMReplaceMDNodeOperandWith: ["void", "ref", "uint", "ref"],
});

/** DWARF's numbers. */
export const encodings = { float: 4, signed: 5, unsigned: 7 } as const;
const dereference = 6;

const variableOperands = { name: 1, type: 3, displayName: 4 } as const;

export interface DebugVariable {
  readonly name: string;
  readonly type: Ref;
}

export function fileOf(func: Func): string {
  const file = c.LLVMDIScopeGetFile(func.subprogram);
  const directory = readText((length) => c.LLVMDIFileGetDirectory(file, length));
  return pathOfDebugFile(
    directory,
    readText((length) => c.LLVMDIFileGetFilename(file, length)),
  );
}

/** Takes a variable's description away from it, so that a debugger finds no second variable of that name. */
export function takeDescription(variable: Variable): DebugVariable | undefined {
  const expression = attachedMetadata(variable).get(metadataKind("dbg"));
  if (!expression) return undefined;
  const node = c.LLVMMetadataAsValue(context(), c.LLVMDIGlobalVariableExpressionGetVariable(expression));
  const name = readText((length) => c.LLVMGetMDString(c.LLVMGetOperand(node, variableOperands.name), length));
  const type = c.LLVMValueAsMetadata(c.LLVMGetOperand(node, variableOperands.type));
  for (const operand of [variableOperands.name, variableOperands.displayName]) {
    c.LLVMReplaceMDNodeOperandWith(node, operand, 0);
  }
  return { name, type };
}

export class DebugBuilder {
  private readonly ref: Ref;

  constructor(module: IrModule) {
    this.ref = c.LLVMCreateDIBuilder(module.ref);
  }

  basicType(name: string, bits: number, encoding: number): Ref {
    return c.LLVMDIBuilderCreateBasicType(this.ref, name, name.length, bits, encoding, 0);
  }

  pointerType(to: Ref): Ref {
    return c.LLVMDIBuilderCreatePointerType(this.ref, to, 64, 0, 0, "", 0);
  }

  /** A struct whose fields all have the type `field`, of `bits` bits. */
  structType(name: string, fieldNames: readonly string[], field: Ref, bits: number): Ref {
    const members = fieldNames.map((each, index) =>
      c.LLVMDIBuilderCreateMemberType(this.ref, 0, each, each.length, 0, 0, bits, 0, index * bits, 0, field),
    );
    const size = members.length * bits;
    const start = [this.ref, 0, name, name.length, 0, 0, size, 0] as const;
    return c.LLVMDIBuilderCreateStructType(...start, 0, 0, members, members.length, 0, 0, "", 0);
  }

  /** Says that a variable of the whole function lives in `storage`, or where `storage` points if `isIndirect`. */
  declare({ name, type }: DebugVariable, storage: Value, before: Instruction, isIndirect: boolean): void {
    const scope = before.block.parent.subprogram;
    const file = c.LLVMDIScopeGetFile(scope);
    const length = Buffer.byteLength(name);
    const variable = c.LLVMDIBuilderCreateAutoVariable(this.ref, scope, name, length, file, 0, type, 0, 0, 0);
    const expression = c.LLVMDIBuilderCreateExpression(this.ref, [dereference], Number(isIndirect));
    const location = c.LLVMDIBuilderCreateDebugLocation(context(), 0, 0, scope, 0);
    c.LLVMDIBuilderInsertDeclareRecordBefore(this.ref, storage.ref, variable, expression, location, before.ref);
  }
}
