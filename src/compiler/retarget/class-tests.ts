/** AMD's test of a float's class takes the same bits as LLVM's, which wants them constant. */
import { Builder, constInt, types, type Instruction, type Value } from "../llvm/index.ts";
import type { RetargetPass } from "./job.ts";

const classCount = 10;

function lower(call: Instruction): Value {
  const builder = new Builder().before(call);
  const [value, mask] = call.args;
  const isIn = (classes: number): Value => builder.intrinsic("llvm.is.fpclass", [value.type], [value, classes]);
  if (mask.integer !== undefined) return isIn(Number(BigInt.asUintN(classCount, mask.integer)));

  let classBit = constInt(types.i32, 0);
  for (let bit = 0; bit < classCount; bit++)
    classBit = builder.select(isIn(1 << bit), constInt(types.i32, 1 << bit), classBit);
  return builder.icmp("ne", builder.and(classBit, mask), 0);
}

export const lowerClassTests: RetargetPass = {
  name: "lowerClassTests",
  run(module) {
    for (const func of module.functions.filter((each) => each.intrinsic === "llvm.amdgcn.class")) {
      for (const call of func.calls) call.replaceWith(lower(call));
    }
  },
};
