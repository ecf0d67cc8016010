import { memoryEffects, Type, types, type Func, type IrModule } from "../llvm/index.ts";

export const axes = ["x", "y", "z"] as const;

/** Declares a primitive that gives an id or a size, such as "block_dim_x". */
export function idPrimitive(module: IrModule, name: string): Func {
  const primitive = module.declare(`__rosehip_${name}`, Type.function(types.i32, []));
  primitive.attributes().add("memory", memoryEffects.none).add("nounwind").add("willreturn");
  return primitive;
}
