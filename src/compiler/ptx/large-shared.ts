/**
 * HIP allows 64 KiB of static shared memory, and CUDA only 48. A kernel with more keeps its arrays at
 * the end of its dynamic shared memory, which the engine enlarges at each launch.
 */
import {
  addressSpaces,
  Builder,
  expandConstantUsers,
  Instruction,
  replaceOperand,
  Type,
  types,
  zeroOf,
  type Func,
  type IrModule,
  type Value,
  type Variable,
} from "../llvm/index.ts";
import { inlinePtx } from "./inline-ptx.ts";
import type { PtxPass } from "./job.ts";
import { entryOf } from "./kernels.ts";
import { dynamicSharedMemory } from "./variables.ts";

const staticLimit = 48 << 10;
/** native/cuda/module.cpp finds a variable with this suffix, whose size counts the moved units. */
const markerSuffix = "$moved_shared";
const unitBytes = 16;

function functionsUsing(value: Value): Func[] {
  return value.users.flatMap((user) => (user instanceof Instruction ? [user.block.parent] : functionsUsing(user)));
}

function unitsOf(module: IrModule, variables: readonly Variable[]): number {
  return variables.reduce((units, variable) => units + Math.ceil(module.sizeOf(variable.valueType) / unitBytes), 0);
}

function move(module: IrModule, kernel: Func, variables: readonly Variable[]): void {
  const builder = new Builder().before(kernel.entry.instructions.find((each) => each.opcode !== "alloca")!);
  const dynamicBytes = inlinePtx(builder, "mov.u32 $0, %dynamic_smem_size;", [types.i32], []);
  const end = builder.offset(dynamicSharedMemory(module), builder.and(dynamicBytes, -unitBytes));
  let units = 0;
  const places = variables.map((variable) => builder.offset(end, -(units += unitsOf(module, [variable])) * unitBytes));
  variables.forEach((variable, index) => {
    expandConstantUsers(variable);
    for (const user of variable.users) {
      if (user instanceof Instruction && user.block.parent === kernel)
        replaceOperand(user, variable, () => places[index]);
    }
  });

  // One more unit makes up for rounding the end down.
  const marker = module.addVariable(kernel.name + markerSuffix, Type.array(types.i8, units + 1), addressSpaces.global);
  marker.initializer = zeroOf(marker.valueType);
}

export const moveLargeSharedMemory: PtxPass = {
  name: "moveLargeSharedMemory",
  run(module, { kernels }) {
    const shared = module.variables.filter(
      (each) => each.type.addressSpace === addressSpaces.shared && !each.isDeclaration,
    );
    if (unitsOf(module, shared) * unitBytes <= staticLimit) return;

    const owned = new Map<Func, Variable[]>(kernels.map((kernel) => [entryOf(module, kernel), []]));
    for (const variable of shared) {
      const users = new Set(functionsUsing(variable));
      // A function that was not inlined could not tell which kernel's copy to use.
      if (variable.alignment > unitBytes || ![...users].every((user) => owned.has(user))) continue;
      for (const user of users) owned.get(user)!.push(variable);
    }
    for (const [kernel, variables] of owned) {
      const bytes = variables.reduce((sum, variable) => sum + module.sizeOf(variable.valueType), 0);
      if (bytes > staticLimit) move(module, kernel, variables);
    }
  },
};
