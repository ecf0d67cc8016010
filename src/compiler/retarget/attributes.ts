/** Removes the function attributes that describe AMD hardware, or that would keep a library from being inlined. */
import type { RetargetPass } from "./job.ts";

const amdOnly =
  /^(amdgpu-|target-|tune-cpu|uniform-work-group-size|min-legal-vector-width|denormal-fp-math|no-builtin-printf)/;

export const dropAmdAttributes: RetargetPass = {
  name: "dropAmdAttributes",
  run(module) {
    for (const func of module.functions) {
      const attributes = func.attributes();
      attributes.remove(...attributes.textNames.filter((name) => amdOnly.test(name)));
      // The front end marks every function so, which would pin a pure primitive in place.
      if (func.isDeclaration && attributes.number("memory") === 0) {
        attributes.remove("convergent").add("speculatable").add("nosync");
        for (const call of func.calls) call.attributes().remove("convergent");
      }
    }
  },
};
