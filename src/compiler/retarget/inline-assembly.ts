/** Assembly with no instructions in it only steers the optimiser, so it needs no AMD hardware. */
import { bindLlvm, readText } from "../llvm/ffi.ts";
import { Builder, poisonOf, type Instruction, type Value } from "../llvm/index.ts";
import type { RetargetPass } from "./job.ts";
import { refuse } from "./source-errors.ts";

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

function drop(call: Instruction): void {
  const { ref } = call.calledValue;
  const text = readText((length) => c.LLVMGetInlineAsmAsmString(ref, length));
  const code = text.replace(/(;|\/\/).*/g, "").trim();
  if (code !== "") refuse(call, `inline assembly ('${code.split("\n")[0].trim()}') is not supported in device code`);

  const constraints = readText((length) => c.LLVMGetInlineAsmConstraintString(ref, length)).split(",");
  const builder = new Builder().before(call);
  if (constraints.includes("~{memory}")) builder.fence("seq_cst", true);
  if (call.isUsed) call.replaceUsesWith(passThrough(call, constraints, builder));
  call.erase();
}

export const dropEmptyAssembly: RetargetPass = {
  name: "dropEmptyAssembly",
  run(module) {
    for (const instruction of module.definedFunctions.flatMap((func) => func.instructions)) {
      const { opcode } = instruction;
      if (opcode === "callbr") refuse(instruction, "'asm goto' is not supported in device code");
      if (opcode === "call" && instruction.calledValue.kind === "inlineAsm") drop(instruction);
    }
  },
};
