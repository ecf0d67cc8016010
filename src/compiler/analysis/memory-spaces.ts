/** Tells which kind of memory a pointer leads to. */
import { addressSpaces, type Instruction, type Value } from "../llvm/index.ts";
import { slotAt } from "./stack-slots.ts";

export type Space = "shared" | "private" | "constant" | "global" | "unknown";

/** The variables, allocas, parameters and opaque pointers that a pointer may be derived from. */
export function originsOf(pointer: Value, reached = new Set<Value>()): Value[] {
  reached.add(pointer);
  const origins: Value[] = [];
  for (const value of reached) {
    switch (value.opcode) {
      case "getelementptr":
      case "addrspacecast":
      case "freeze":
        reached.add(value.operand(0));
        break;
      case "select":
        reached.add(value.operand(1)).add(value.operand(2));
        break;
      case "phi":
        for (const operand of value.operands) reached.add(operand);
        break;
      case "load": {
        const slot = slotAt(value.operand(0));
        for (const store of slot?.stores ?? []) reached.add(store.operand(0));
        if (!slot) origins.push(value);
        break;
      }
      default:
        if (!value.isUndefined) origins.push(value);
    }
  }
  return origins;
}

/** Parameters that `known` leaves out count as global memory, which holds for a kernel's. */
export function spaceOf(pointer: Value, known?: ReadonlyMap<Value, Space>): Space {
  const spaces = new Set(originsOf(pointer).map((origin) => known?.get(origin) ?? spaceOfOrigin(origin)));
  return spaces.size === 1 ? [...spaces][0] : "unknown";
}

function spaceOfOrigin(origin: Value): Space {
  if (origin.opcode === "alloca") return "private";
  if (origin.kind === "argument") return "global";
  if (origin.kind !== "variable") return "unknown";
  const space = origin.type.addressSpace;
  return space === addressSpaces.shared ? "shared" : space === addressSpaces.constant ? "constant" : "global";
}

/** Whether only the CPU thread that runs the block can reach such memory. */
export function isOwned(space: Space): boolean {
  return space === "shared" || space === "private";
}

export function isReadModifyWrite({ opcode }: Instruction): boolean {
  return opcode === "atomicrmw" || opcode === "cmpxchg";
}

export function isAccess(instruction: Instruction): boolean {
  const opcode = instruction.opcode;
  return opcode === "load" || opcode === "store" || opcode === "atomicrmw" || opcode === "cmpxchg";
}

/** Whether an access is neither volatile nor atomic. */
export function isPlain(access: Instruction): boolean {
  return !access.isVolatile && access.ordering === "none";
}

/** Whether an instruction copies or fills memory. Its operands are the target, the source or byte, and the length. */
export function isBulkAccess(instruction: Instruction): boolean {
  return /^llvm\.mem(cpy|move|set)/.test(instruction.callee?.intrinsic ?? "");
}

/** In bytes. On a GPU, a longer copy is a loop. */
export const longestUnrolledCopy = 1024;
