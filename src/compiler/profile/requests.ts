/** Turns a block's accesses into the instructions that AMD's compiler would make of them, of up to 16 bytes each. */
import type { AccessKind } from "../../api/profile-site.ts";
import { isPlain, longestUnrolledCopy, originsOf, type Space, spaceOf } from "../analysis/memory-spaces.ts";
import { siteFlags } from "../check/abi.ts";
import { type Access, accessesIn } from "../check/accesses.ts";
import { type Func, type Instruction, IrModule, type Value, Variable } from "../llvm/index.ts";
import { hasTrait, primitiveOf } from "../primitive-calls.ts";
import { type LinearAddress, linearAddressOf } from "./linear-address.ts";

export interface Request extends AccessKind {
  readonly instruction: Instruction;
  /** It starts `offset` bytes after this. */
  readonly address: Value;
  readonly offset: number;
  readonly mayBeAnywhere: boolean;
}

interface Member extends LinearAddress, AccessKind {
  readonly instruction: Instruction;
  readonly address: Value;
  readonly space: Space;
  readonly alignment: number;
  readonly mayJoin: boolean;
}

const widest = 16;
const mostOpenRuns = 64;

export function requestsIn(func: Func): Request[] {
  const accesses = new Map<Instruction, Access[]>();
  for (const access of accessesIn(func)) {
    accesses.set(access.instruction, [...(accesses.get(access.instruction) ?? []), access]);
  }
  const runs: Member[][] = [];
  for (const block of func.blocks) {
    let open: Member[][] = [];
    for (const instruction of block.instructions) {
      if (instruction.opcode === "fence" || callsOut(instruction)) open = [];
      for (const member of (accesses.get(instruction) ?? []).flatMap((access) => memberFor(access, func))) {
        const own = open.find(
          ([first]) => member.mayJoin && first.key === member.key && first.action === member.action,
        );
        open = open.filter((run) => run === own || !run.some((other) => conflict(member, other, func)));
        if (own) own.push(member);
        else runs.push([member]);
        if (!own && member.mayJoin) open = [...open.slice(1 - mostOpenRuns), runs.at(-1)!];
      }
    }
  }
  return runs.flatMap(cut);
}

function callsOut(instruction: Instruction): boolean {
  if (instruction.opcode !== "call") return false;
  return !instruction.callee?.isDeclaration || hasTrait(primitiveOf(instruction), "ordersMemory");
}

/** Nothing for what a GPU keeps in registers or in its code. */
function memberFor({ instruction, operand, bytes, alignment, flags }: Access, func: Func): Member[] {
  const address = instruction.operand(operand);
  const space = spaceOf(address);
  const isFixed = (origin: Value): boolean =>
    origin instanceof Variable ? origin.isReadOnly && !origin.isExternallyInitialized : has(origin, "byval", func);
  const isLoop = typeof bytes !== "number" || bytes > longestUnrolledCopy;
  if (isLoop || space === "private" || originsOf(address).every(isFixed)) {
    return [];
  }
  const isUpdate = instruction.opcode === "atomicrmw" || instruction.opcode === "cmpxchg";
  const action = isUpdate ? "atomic" : flags & siteFlags.writes ? "write" : "read";
  const mayJoin = instruction.opcode === "call" || isPlain(instruction);
  const place = linearAddressOf(address, IrModule.containing(func));
  return [{ ...place, instruction, address, action, space, bytes, alignment, mayJoin }];
}

function has(value: Value, attribute: string, func: Func): boolean {
  return value.kind === "argument" && func.attributes(func.params.indexOf(value)).has(attribute);
}

/** Whether the two must keep their order. */
function conflict(a: Member, b: Member, func: Func): boolean {
  if (a.action === "read" && b.action === "read") return false;
  if (a.key === b.key) return a.offset < b.offset + b.bytes && b.offset < a.offset + a.bytes;
  if (a.space !== b.space && a.space !== "unknown" && b.space !== "unknown") return false;
  const isOwn = ({ base }: Member): boolean => base instanceof Variable || has(base, "noalias", func);
  return a.base === b.base || !(isOwn(a) || isOwn(b));
}

const lowestBit = (value: number): number => value & -value;
const highestBit = (value: number): number => 1 << (31 - Math.clz32(value));

/** Shared memory takes a wide access only where its address is known to be aligned. */
function widthAt(start: number, left: number, member: Member): number {
  const most = Math.min(left, widest);
  if (member.space !== "shared") return most < 4 ? highestBit(most) : most & ~3;
  const ofAccess = lowestBit(member.alignment | (start - member.offset));
  const ofArray =
    member.base instanceof Variable ? lowestBit(member.scales.reduce((a, b) => a | b, start | widest)) : 1;
  return Math.min(highestBit(most), Math.max(ofAccess, ofArray));
}

function cut(run: readonly Member[]): Request[] {
  const members = run.toSorted((a, b) => a.offset - b.offset);
  const requests: Request[] = [];
  let start = -Infinity;
  members.forEach((member, index) => {
    const { action, instruction, address, offset } = member;
    const mayBeAnywhere = member.space === "unknown" || instruction.block.parent.linkage !== "external";
    for (start = Math.max(start, offset); start < offset + member.bytes;) {
      let end = offset + member.bytes;
      for (const next of members.slice(index + 1, index + widest)) {
        if (next.offset <= end) end = Math.max(end, next.offset + next.bytes);
      }
      const bytes = member.mayJoin ? widthAt(start, end - start, member) : Math.min(end - start, widest);
      requests.push({ action, instruction, address, offset: start - offset, bytes, mayBeAnywhere });
      start += bytes;
    }
  });
  return requests;
}
