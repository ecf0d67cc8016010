/**
 * Links in support/, which holds the primitives and the hardware's math. Its `__rosehip_ptx_a_b` replaces
 * the primitive `__rosehip_a_b`, the intrinsic `a.b` and the library function `__a_b`.
 */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../root.ts";
import { IrModule, type Func, type Instruction } from "../llvm/index.ts";
import type { PtxPass } from "./job.ts";

const prefix = "__rosehip_ptx_";
/** NVIDIA's driver supplies these, and the program may have functions of the same names. */
const driverFunctions = ["vprintf", "malloc", "free", "__assertfail"];

function stemOf(func: Func): string | undefined {
  const { name } = func;
  return /^(llvm\.|__rosehip_|__ocml_)/.test(name) ? name.replace(/^__(rosehip_)?/, "").replaceAll(".", "_") : undefined;
}

/** OCML counts on AMD's instructions, some of which are more accurate than NVIDIA's. */
function needsAmdAccuracy(call: Instruction): boolean {
  return /^__ocml_(?!native_)/.test(call.block.parent.name);
}

function redirectCalls(module: IrModule, func: Func, library: IrModule): void {
  const stem = stemOf(func);
  if (!stem) return;
  const [usual, accurate] = [stem, `accurate_${stem}`].map((name) => library.findFunction(prefix + name));
  if (!usual && !accurate) return;
  for (const call of func.calls) {
    const replacement = accurate && needsAmdAccuracy(call) ? accurate : usual;
    if (replacement?.valueType !== call.calledType) continue;
    call.setOperand(call.operandCount - 1, module.declare(replacement.name, replacement.valueType));
  }
}

export const linkSupport: PtxPass = {
  name: "linkSupport",
  run(module) {
    for (const name of driverFunctions) {
      const own = module.findFunction(name);
      if (own) own.name = `${name}_of_program`;
    }

    const path = join(root, "lib/rosehip/ptx.bc");
    const library = IrModule.parseLazily(readFileSync(path), path);
    library.dataLayout = module.dataLayout;
    for (const func of module.functions) redirectCalls(module, func, library);
    for (const func of library.functions) {
      if (func.name.startsWith(prefix)) func.linkage = "linkonce_odr"; // Only what is used gets linked.
    }
    module.link(library);
    for (const func of module.definedFunctions) {
      if (func.linkage === "linkonce_odr") func.linkage = "internal";
    }
  },
};
