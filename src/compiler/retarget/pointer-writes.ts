/** Follows a pointer through unoptimised code, where every variable still lives in an alloca. */
import type { Func, Instruction, Value } from "../llvm/index.ts";

/** The loads of a local variable that is only ever loaded and stored whole. */
function loadsOf(local: Value): Instruction[] | undefined {
  if (local.opcode !== "alloca") return undefined;
  const users = local.users as Instruction[];
  const isPlain = (user: Instruction): boolean =>
    user.opcode === "load" ||
    (user.opcode === "store" && user.operand(0) !== local) ||
    (user.callee?.intrinsic?.startsWith("llvm.lifetime.") ?? false);
  return users.every(isPlain) ? users.filter((user) => user.opcode === "load") : undefined;
}

class Trail {
  /** The calls that were given the pointer. Only they can get it back. */
  private readonly calls: Instruction[] = [];
  private readonly returnsIt = new Set<Func>();

  /** The values that `user` derives from `pointer`, or undefined if it may write through it or lose track of it. */
  aliasesMadeBy(user: Instruction, pointer: Value): Value[] | undefined {
    switch (user.opcode) {
      case "load":
      case "icmp":
        return [];
      case "getelementptr":
      case "phi":
      case "select":
        return [user];
      case "store":
        return user.address === pointer ? undefined : loadsOf(user.address);
      case "call":
        return this.aliasesInCall(user, pointer);
      case "ret":
        this.returnsIt.add(user.block.parent);
        return this.calls.filter((call) => call.callee === user.block.parent);
      default:
        return undefined;
    }
  }

  private aliasesInCall(call: Instruction, pointer: Value): Value[] | undefined {
    const { callee, args } = call;
    if (callee?.intrinsic === "llvm.memcpy") return args[0] === pointer ? undefined : [];
    if (!callee || callee.isDeclaration || callee.params.length !== args.length) return undefined;
    this.calls.push(call);
    const params = callee.params.filter((_, index) => args[index] === pointer);
    return this.returnsIt.has(callee) ? [...params, call] : params;
  }
}

export function mayWriteThrough(pointer: Value): boolean {
  const trail = new Trail();
  const aliases = new Set([pointer]);
  for (const alias of aliases) {
    for (const user of alias.users as Instruction[]) {
      const more = trail.aliasesMadeBy(user, alias);
      if (!more) return true;
      for (const each of more) aliases.add(each);
    }
  }
  return false;
}
