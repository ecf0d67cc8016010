/** PTX cannot convert between floats and 128-bit integers, so support/wide_conversions.h does. */
import { Builder, Type, types, type Instruction, type IrModule, type Value } from "../llvm/index.ts";

const wide = Type.int(128);

function callSupport(builder: Builder, name: string, result: Type, argument: Value): Value {
  const func = builder.module.declare(`__rosehip_ptx_${name}`, Type.function(result, [argument.type]));
  return builder.call(func, [argument]);
}

function converted(conversion: Instruction): Value | undefined {
  const { opcode, type } = conversion;
  if (!/^(fpto[su]i|[su]itofp)$/.test(opcode)) return undefined;
  const operand = conversion.operand(0);
  if (type !== wide && operand.type !== wide) return undefined;
  const builder = new Builder().before(conversion);
  if (type === wide) {
    const exact = operand.type === types.f64 ? operand : builder.cast("fpext", operand, types.f64);
    return callSupport(builder, opcode, wide, exact);
  }
  if (type === types.f64) return callSupport(builder, `${opcode}_f64`, type, operand);
  const single = callSupport(builder, `${opcode}_f32`, types.f32, operand);
  return type === types.f32 ? single : builder.cast("fptrunc", single, type);
}

export function callForWideConversions(module: IrModule): void {
  for (const instruction of module.definedFunctions.flatMap((func) => func.instructions)) {
    const value = converted(instruction);
    if (value) instruction.replaceWith(value);
  }
}
