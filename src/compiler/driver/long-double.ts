/**
 * The host's `long double` has 16 bytes and the device's 8, so the two disagree on any struct that holds one. In
 * the device's IR it is a plain double. A second front-end pass, in which it is wider, shows where it lies.
 */
import { demangle } from "../demangle.ts";
import { IrModule, type Type } from "../llvm/index.ts";
import { isKernel } from "../retarget/entry-points.ts";
import { refuseAt } from "../retarget/source-errors.ts";

function holdsWideFloat(type: Type): boolean {
  if (type.kind === "array") return holdsWideFloat(type.element);
  return type.kind === "struct" ? type.fields.some(holdsWideFloat) : type.kind === "fp128";
}

/** Takes that second pass's bitcode. */
export function refuseLongDoubleArguments(bitcode: Uint8Array): void {
  const module = IrModule.parse(bitcode);
  for (const kernel of module.functions.filter(isKernel)) {
    const types = kernel.params.map((param, index) => kernel.attributes(index).type("byref") ?? param.type);
    const at = types.findIndex(holdsWideFloat);
    if (at < 0) continue;
    const location = kernel.instructions.find((instruction) => instruction.sourceLocation)?.sourceLocation;
    const problem = `takes a long double in argument ${at + 1}, which is a double in device code`;
    refuseAt(location, `kernel '${demangle(kernel.name)}' ${problem}`);
  }
  module.dispose();
}
