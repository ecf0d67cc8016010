/** Clang turns `__builtin_amdgcn_workgroup_size_x` and its kin into loads from AMD's launch records. */
import { Builder, type Instruction, type IrModule, type Value } from "../llvm/index.ts";
import type { RetargetPass } from "./job.ts";
import { axes, idPrimitive } from "./primitives.ts";

/** A field is the product of these primitives. */
type Field = readonly string[];

function perAxis(first: number, step: number, ...factors: string[]): [number, Field][] {
  return axes.map((axis, index) => [first + index * step, factors.map((name) => `${name}_${axis}`)]);
}

/** Each record's fields, by offset. */
const records = {
  "llvm.amdgcn.dispatch.ptr": new Map([...perAxis(4, 2, "block_dim"), ...perAxis(12, 4, "block_dim", "grid_dim")]),
  "llvm.amdgcn.implicitarg.ptr": new Map([...perAxis(0, 4, "grid_dim"), ...perAxis(12, 2, "block_dim")]),
};

function readField(module: IrModule, field: Field, load: Instruction): Value {
  const builder = new Builder().before(load);
  const factors = field.map((name): Value => builder.call(idPrimitive(module, name)));
  const product = factors.reduce((left, right) => builder.mul(left, right));
  return builder.resize(product, load.type);
}

/** What is not a plain load of a known field stays, to be refused. */
function replaceLoads(
  module: IrModule,
  fields: ReadonlyMap<number, Field>,
  address: Instruction,
  offset: number,
): void {
  for (const user of address.users as Instruction[]) {
    const field = fields.get(offset);
    if (user.opcode === "load" && user.type.kind === "integer" && field) {
      user.replaceWith(readField(module, field, user));
    } else if (user.opcode === "getelementptr" && user.operandCount === 2 && user.operand(1).integer !== undefined) {
      replaceLoads(module, fields, user, offset + Number(user.operand(1).integer) * module.sizeOf(user.gepSourceType));
    }
  }
  if (!address.isUsed) address.erase();
}

export const lowerDispatchPacket: RetargetPass = {
  name: "lowerDispatchPacket",
  run(module) {
    for (const [name, fields] of Object.entries(records)) {
      for (const call of module.findFunction(name)?.calls ?? []) replaceLoads(module, fields, call, 0);
    }
  },
};
