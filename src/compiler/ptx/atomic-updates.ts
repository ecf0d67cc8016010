import { constInt, type Builder, type Instruction, type Value } from "../llvm/index.ts";

const intrinsics = { max: "smax", min: "smin", umax: "umax", umin: "umin", fmax: "maxnum", fmin: "minnum" };

/** What an `atomicrmw` or a `cmpxchg` leaves in memory that held `old`. */
export function updatedValue(builder: Builder, access: Instruction, old: Value): Value {
  const operand = access.operand(1);
  if (access.opcode === "cmpxchg") return builder.select(builder.icmp("eq", old, operand), access.operand(2), old);
  const operation = access.atomicOperation;
  switch (operation) {
    case "xchg":
      return operand;
    case "nand":
      return builder.not(builder.and(old, operand));
    case "uinc_wrap":
      return builder.select(builder.icmp("uge", old, operand), constInt(old.type, 0), builder.add(old, 1));
    case "udec_wrap": {
      const wraps = builder.or(builder.icmp("eq", old, 0), builder.icmp("ugt", old, operand));
      return builder.select(wraps, operand, builder.sub(old, 1));
    }
    case "max":
    case "min":
    case "umax":
    case "umin":
    case "fmax":
    case "fmin":
      return builder.intrinsic(`llvm.${intrinsics[operation]}`, [old.type], [old, operand]);
    default:
      return builder.binary(operation, old, operand);
  }
}
