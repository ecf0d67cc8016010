/** Packs the arguments of `printf` into a buffer, and hands that to the print primitive. */
import { Builder, Type, types, zeroOf, type Instruction, type Value } from "../llvm/index.ts";
import type { RetargetPass } from "./job.ts";

/** Stores the values before `call`, each at its natural alignment, and gives their address. */
function pack(values: readonly Value[], call: Instruction): Value {
  if (values.length === 0) return zeroOf(types.ptr);
  const record = Type.struct(values.map((value) => value.type));
  const builder = new Builder();
  const buffer = builder.before(call.block.parent.entry.first!).alloca(record, 16);
  builder.before(call);
  values.forEach((value, index) =>
    builder.store(value, builder.offset(buffer, builder.module.offsetOf(record, index))),
  );
  return builder.pointerCast(buffer, types.ptr);
}

export const lowerPrintf: RetargetPass = {
  name: "lowerPrintf",
  run(module, { options }) {
    const printf = module.findFunction("printf");
    if (!printf?.isDeclaration) return;
    const print = module.declare("__rosehip_print", Type.function(types.i32, [types.ptr, types.ptr]));
    print.attributes().add("nounwind");
    for (const call of printf.calls) {
      const [format, ...values] = call.args;
      const buffer = pack(values, call);
      const length = new Builder().before(call).call(print, [format, buffer]);
      call.replaceWith(options.bufferedPrintf ? zeroOf(types.i32) : length);
    }
  },
};
