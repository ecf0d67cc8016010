/** Lays out each kernel's argument buffer, and lets the kernel use an aggregate argument where it lies. */
import type { KernelInfo, ParamInfo } from "../../api/code-object.ts";
import type { Func, Instruction, IrModule, Type, Value } from "../llvm/index.ts";
import type { RetargetPass } from "./job.ts";
import { mayWriteThrough } from "./pointer-writes.ts";

export function alignUp(offset: number, alignment: number): number {
  return Math.ceil(offset / alignment) * alignment;
}

export function kernelFunction(module: IrModule, kernel: KernelInfo): Func {
  return module.findFunction(kernel.symbol ?? kernel.name)!;
}

function kindOf(type: Type): ParamInfo["kind"] {
  if (type.kind === "pointer" || type.kind === "integer") return type.kind;
  return type.isFloat ? "float" : "aggregate";
}

/** The front end copies an aggregate to the stack at once. A `byval` parameter is the kernel's own already. */
function dropCopy(param: Value): void {
  const [copy, ...others] = param.users as Instruction[];
  if (others.length > 0 || copy?.callee?.intrinsic !== "llvm.memcpy") return;
  const local = copy.operand(0) as Instruction;
  if (local.opcode !== "alloca") return;
  copy.erase();
  local.replaceWith(param);
}

function passByValue(kernel: Func, index: number, type: Type): void {
  const param = kernel.params[index];
  const attributes = kernel.attributes(index).remove("byref").add("byval", type);
  dropCopy(param);
  if (!mayWriteThrough(param)) attributes.add("readonly");
}

function layOut(module: IrModule, kernel: Func): Pick<KernelInfo, "params" | "argumentBytes"> {
  let end = 0;
  const params = kernel.params.map((param, index): ParamInfo => {
    const attributes = kernel.attributes(index);
    const aggregate = attributes.type("byref");
    attributes.add("noundef"); // It comes from the argument buffer.
    if (aggregate) passByValue(kernel, index, aggregate);
    const type = aggregate ?? param.type;
    const offset = alignUp(end, (aggregate && attributes.number("align")) ?? module.alignmentOf(type));
    const size = module.sizeOf(type);
    end = offset + size;
    return { offset, size, kind: aggregate ? "aggregate" : kindOf(type) };
  });
  return { params, argumentBytes: end };
}

export const lowerKernelParameters: RetargetPass = {
  name: "lowerKernelParameters",
  run(module, job) {
    job.kernels = job.kernels.map((kernel) => ({ ...kernel, ...layOut(module, kernelFunction(module, kernel)) }));
  },
};
