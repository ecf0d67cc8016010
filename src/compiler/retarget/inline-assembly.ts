/** Assembly with no instructions in it only steers the optimiser, so it needs no AMD hardware. */
import { bindLlvm, readText } from "../llvm/ffi.ts";
import { Builder, poisonOf, type Instruction, type IrModule, type Value } from "../llvm/index.ts";
import type { RetargetPass } from "./job.ts";

const c = bindLlvm({
  LLVMGetInlineAsmAsmString: ["ref", "ref", "out"],
  LLVMGetInlineAsmConstraintString: ["ref", "ref", "out"],
});

/** Each output is the input that is tied to it. */
function passThrough(call: Instruction, constraints: readonly string[], builder: Builder): Value {
  const inputs = constraints.filter((constraint) => !/^(~|=(?!\*))/.test(constraint));
  const output = (index: number, type = call.type): Value => call.args[inputs.indexOf(`${index}`)] ?? poisonOf(type);
  if (call.type.kind !== "struct") return output(0);
  const withOutput = (all: Value, index: number): Value =>
    builder.insertValue(all, output(index, call.type.fields[index]), index);
  return [...call.type.fields.keys()].reduce(withOutput, poisonOf(call.type));
}

/** The first instruction of an assembly statement, or "" if it has none. */
export function firstInstructionOf(statement: Instruction): string {
  const text = readText((length) => c.LLVMGetInlineAsmAsmString(statement.calledValue.ref, length));
  return /\S.*/.exec(text.replace(/(;|\/\/).*/g, ""))?.[0].trim() ?? "";
}

export function assemblyStatements(module: IrModule): Instruction[] {
  const isAssembly = (each: Instruction): boolean =>
    each.opcode === "callbr" || (each.opcode === "call" && each.calledValue.kind === "inlineAsm");
  return module.definedFunctions.flatMap((func) => func.instructions.filter(isAssembly));
}

function drop(call: Instruction): void {
  const constraints = readText((length) => c.LLVMGetInlineAsmConstraintString(call.calledValue.ref, length)).split(",");
  const builder = new Builder().before(call);
  if (constraints.includes("~{memory}")) builder.fence("seq_cst", true);
  if (call.isUsed) call.replaceUsesWith(passThrough(call, constraints, builder));
  call.erase();
}

export const dropEmptyAssembly: RetargetPass = {
  name: "dropEmptyAssembly",
  run(module) {
    for (const statement of assemblyStatements(module)) {
      if (statement.opcode === "call" && firstInstructionOf(statement) === "") drop(statement);
    }
  },
};
