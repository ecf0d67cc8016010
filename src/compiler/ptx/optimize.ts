import { addressSpaces, Builder, runPipeline, Type, types, type Func } from "../llvm/index.ts";
import type { PtxPass } from "./job.ts";
import { entryOf } from "./kernels.ts";

/** O3 up to where it would vectorise and unroll for a CPU. */
export const simplify: PtxPass = {
  name: "simplify",
  run(module, { machine }) {
    runPipeline(module, "thinlto-pre-link<O3>", { machine });
  },
};

/** What O3 does after unrolling, as far as a GPU gains from it. */
export const finishOptimizing: PtxPass = {
  name: "finishOptimizing",
  run(module, { machine }) {
    const passes = "lower-constant-intrinsics,infer-alignment,alignment-from-assumptions,div-rem-pairs";
    runPipeline(module, `function(${passes}),globaldce,constmerge`, { machine });
  },
};

/** A kernel's pointer arguments can only point at global memory. */
function markPointersGlobal(kernel: Func): void {
  const builder = new Builder().before(kernel.entry.instructions.find((each) => each.opcode !== "alloca")!);
  kernel.params.forEach((param, index) => {
    if (param.type !== types.ptr || kernel.attributes(index).has("byval")) return;
    const global = builder.pointerCast(param, Type.pointer(addressSpaces.global));
    param.replaceUsesWith(builder.pointerCast(global, types.ptr));
    global.setOperand(0, param);
  });
}

/** The back end does this too, but only after atomics have become inline PTX, which must name the space. */
export const resolveAddressSpaces: PtxPass = {
  name: "resolveAddressSpaces",
  run(module, { kernels, machine }) {
    for (const kernel of kernels) markPointersGlobal(entryOf(module, kernel));
    runPipeline(module, "function(infer-address-spaces)", { machine });
  },
};
