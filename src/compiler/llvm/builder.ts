import type { Block } from "./block.ts";
import { constInt, constInts, poisonOf } from "./constants.ts";
import {
  type AtomicOperation,
  atomicOperations,
  firstIntPredicate,
  type FloatPredicate,
  floatPredicates,
  type IntPredicate,
  intPredicates,
  type Opcode,
  opcodes,
  type Ordering,
  orderings,
} from "./enums.ts";
import { bindLlvm, context, type Ref, refsOf } from "./ffi.ts";
import type { Func } from "./globals.ts";
import type { Instruction } from "./instruction.ts";
import { IrModule } from "./module.ts";
import { Type, types } from "./type.ts";
import { Value } from "./value.ts";

const c = bindLlvm({
  LLVMCreateBuilderInContext: ["ref", "ref"],
  LLVMPositionBuilderBefore: ["void", "ref", "ref"],
  LLVMPositionBuilderBeforeInstrAndDbgRecords: ["void", "ref", "ref"],
  LLVMPositionBuilderAtEnd: ["void", "ref", "ref"],
  LLVMGetInsertBlock: ["ref", "ref"],
  LLVMSetCurrentDebugLocation2: ["void", "ref", "ref"],
  LLVMInsertIntoBuilderWithName: ["void", "ref", "ref", "text"],
  LLVMBuildBinOp: ["ref", "ref", "int", "ref", "ref", "text"],
  LLVMBuildFNeg: ["ref", "ref", "ref", "text"],
  LLVMBuildNot: ["ref", "ref", "ref", "text"],
  LLVMBuildFreeze: ["ref", "ref", "ref", "text"],
  LLVMBuildCast: ["ref", "ref", "int", "ref", "ref", "text"],
  LLVMBuildIntCast2: ["ref", "ref", "ref", "ref", "int", "text"],
  LLVMBuildPointerCast: ["ref", "ref", "ref", "ref", "text"],
  LLVMBuildICmp: ["ref", "ref", "int", "ref", "ref", "text"],
  LLVMBuildFCmp: ["ref", "ref", "int", "ref", "ref", "text"],
  LLVMBuildSelect: ["ref", "ref", "ref", "ref", "ref", "text"],
  LLVMBuildPhi: ["ref", "ref", "ref", "text"],
  LLVMBuildCall2: ["ref", "ref", "ref", "ref", "refs", "uint", "text"],
  LLVMBuildAlloca: ["ref", "ref", "ref", "text"],
  LLVMBuildArrayAlloca: ["ref", "ref", "ref", "ref", "text"],
  LLVMBuildLoad2: ["ref", "ref", "ref", "ref", "text"],
  LLVMBuildStore: ["ref", "ref", "ref", "ref"],
  LLVMBuildGEP2: ["ref", "ref", "ref", "ref", "refs", "uint", "text"],
  LLVMBuildInBoundsGEP2: ["ref", "ref", "ref", "ref", "refs", "uint", "text"],
  LLVMBuildMemCpy: ["ref", "ref", "ref", "uint", "ref", "uint", "ref"],
  LLVMBuildMemSet: ["ref", "ref", "ref", "ref", "ref", "uint"],
  LLVMBuildAtomicRMW: ["ref", "ref", "int", "ref", "ref", "int", "int"],
  LLVMBuildAtomicCmpXchg: ["ref", "ref", "ref", "ref", "ref", "int", "int", "int"],
  LLVMBuildFence: ["ref", "ref", "int", "int", "text"],
  LLVMBuildExtractElement: ["ref", "ref", "ref", "ref", "text"],
  LLVMBuildInsertElement: ["ref", "ref", "ref", "ref", "ref", "text"],
  LLVMBuildShuffleVector: ["ref", "ref", "ref", "ref", "ref", "text"],
  LLVMBuildExtractValue: ["ref", "ref", "ref", "uint", "text"],
  LLVMBuildInsertValue: ["ref", "ref", "ref", "ref", "uint", "text"],
  LLVMBuildBr: ["ref", "ref", "ref"],
  LLVMBuildCondBr: ["ref", "ref", "ref", "ref", "ref"],
  LLVMBuildSwitch: ["ref", "ref", "ref", "ref", "uint"],
  LLVMBuildRet: ["ref", "ref", "ref"],
  LLVMBuildRetVoid: ["ref", "ref"],
  LLVMBuildUnreachable: ["ref", "ref"],
});

/** A plain number stands for an integer constant of the type that the operation needs. */
export type Operand = Value | number | bigint;

function valueOf(operand: Operand, type: Type): Value {
  return operand instanceof Value ? operand : constInt(type, operand);
}

function instructionOf(ref: Ref): Instruction {
  return Value.of(ref) as Instruction;
}

/** Makes instructions. Operations on constants fold, which is why they give a plain Value. */
export class Builder {
  private readonly ref = c.LLVMCreateBuilderInContext(context());

  /** Also takes that instruction's source location. */
  before(instruction: Instruction): this {
    // A phi must come before the debug records at the head of its block.
    if (instruction === instruction.block.first)
      c.LLVMPositionBuilderBeforeInstrAndDbgRecords(this.ref, instruction.ref);
    else c.LLVMPositionBuilderBefore(this.ref, instruction.ref);
    return this.locate(instruction.debugLocation);
  }

  atEnd(block: Block): this {
    c.LLVMPositionBuilderAtEnd(this.ref, block.ref);
    return this;
  }

  /** Sets the DILocation of what follows. Zero is none. */
  locate(location: Ref): this {
    c.LLVMSetCurrentDebugLocation2(this.ref, location);
    return this;
  }

  get block(): Block {
    return Value.of(c.LLVMGetInsertBlock(this.ref)) as Block;
  }

  get module(): IrModule {
    return IrModule.containing(this.block.parent);
  }

  /** Places a detached or cloned instruction, which keeps its own location. */
  insert(instruction: Instruction): Instruction {
    const location = instruction.debugLocation;
    c.LLVMInsertIntoBuilderWithName(this.ref, instruction.ref, "");
    instruction.debugLocation = location;
    return instruction;
  }

  binary(opcode: Opcode, left: Value, right: Operand): Value {
    return Value.of(c.LLVMBuildBinOp(this.ref, opcodes.indexOf(opcode), left.ref, valueOf(right, left.type).ref, ""));
  }

  add(left: Value, right: Operand): Value {
    return this.binary("add", left, right);
  }

  sub(left: Value, right: Operand): Value {
    return this.binary("sub", left, right);
  }

  mul(left: Value, right: Operand): Value {
    return this.binary("mul", left, right);
  }

  and(left: Value, right: Operand): Value {
    return this.binary("and", left, right);
  }

  or(left: Value, right: Operand): Value {
    return this.binary("or", left, right);
  }

  not(value: Value): Value {
    return Value.of(c.LLVMBuildNot(this.ref, value.ref, ""));
  }

  fneg(value: Value): Value {
    return Value.of(c.LLVMBuildFNeg(this.ref, value.ref, ""));
  }

  freeze(value: Value): Value {
    return Value.of(c.LLVMBuildFreeze(this.ref, value.ref, ""));
  }

  cast(opcode: Opcode, value: Value, type: Type): Value {
    return Value.of(c.LLVMBuildCast(this.ref, opcodes.indexOf(opcode), value.ref, type.ref, ""));
  }

  bitcast(value: Value, type: Type): Value {
    return this.cast("bitcast", value, type);
  }

  /** Extends or truncates an integer. */
  resize(value: Value, type: Type, signed = false): Value {
    return Value.of(c.LLVMBuildIntCast2(this.ref, value.ref, type.ref, Number(signed), ""));
  }

  /** Moves a pointer to the address space of `type`, if it is not there. */
  pointerCast(pointer: Value, type: Type): Value {
    return Value.of(c.LLVMBuildPointerCast(this.ref, pointer.ref, type.ref, ""));
  }

  icmp(predicate: IntPredicate, left: Value, right: Operand): Value {
    const code = firstIntPredicate + intPredicates.indexOf(predicate);
    return Value.of(c.LLVMBuildICmp(this.ref, code, left.ref, valueOf(right, left.type).ref, ""));
  }

  fcmp(predicate: FloatPredicate, left: Value, right: Value): Value {
    return Value.of(c.LLVMBuildFCmp(this.ref, floatPredicates.indexOf(predicate), left.ref, right.ref, ""));
  }

  select(condition: Value, whenTrue: Value, whenFalse: Operand): Value {
    const otherwise = valueOf(whenFalse, whenTrue.type);
    return Value.of(c.LLVMBuildSelect(this.ref, condition.ref, whenTrue.ref, otherwise.ref, ""));
  }

  phi(type: Type): Instruction {
    return instructionOf(c.LLVMBuildPhi(this.ref, type.ref, ""));
  }

  call(callee: Func, args: readonly Operand[] = []): Instruction {
    const call = this.callValue(callee.valueType, callee, args);
    call.callingConvention = callee.callingConvention;
    return call;
  }

  /** Calls a function pointer or inline assembly. */
  callValue(type: Type, callee: Value, args: readonly Operand[] = []): Instruction {
    const values = args.map((arg, index) => (arg instanceof Value ? arg : constInt(type.params[index], arg)));
    return instructionOf(c.LLVMBuildCall2(this.ref, type.ref, callee.ref, refsOf(values), values.length, ""));
  }

  /** See `IrModule.intrinsic`. */
  intrinsic(name: string, overloads: readonly Type[], args: readonly Operand[] = []): Instruction {
    return this.call(this.module.intrinsic(name, overloads), args);
  }

  alloca(type: Type, alignment?: number, count?: Value): Instruction {
    const ref = count
      ? c.LLVMBuildArrayAlloca(this.ref, type.ref, count.ref, "")
      : c.LLVMBuildAlloca(this.ref, type.ref, "");
    return aligned(instructionOf(ref), alignment);
  }

  load(type: Type, address: Value, alignment?: number): Instruction {
    return aligned(instructionOf(c.LLVMBuildLoad2(this.ref, type.ref, address.ref, "")), alignment);
  }

  store(value: Value, address: Value, alignment?: number): Instruction {
    return aligned(instructionOf(c.LLVMBuildStore(this.ref, value.ref, address.ref)), alignment);
  }

  gep(source: Type, base: Value, indices: readonly Operand[], inBounds = false): Value {
    const build = inBounds ? c.LLVMBuildInBoundsGEP2 : c.LLVMBuildGEP2;
    const values = indices.map((index) => valueOf(index, types.i64));
    return Value.of(build(this.ref, source.ref, base.ref, refsOf(values), values.length, ""));
  }

  /** The address `bytes` after `base`. */
  offset(base: Value, bytes: Operand, inBounds = false): Value {
    return bytes === 0 ? base : this.gep(types.i8, base, [bytes], inBounds);
  }

  memcpy(to: Value, from: Value, bytes: Operand, alignment = 1): Instruction {
    const size = valueOf(bytes, types.i64);
    return instructionOf(c.LLVMBuildMemCpy(this.ref, to.ref, alignment, from.ref, alignment, size.ref));
  }

  memset(to: Value, byte: Operand, bytes: Operand, alignment = 1): Instruction {
    const [value, size] = [valueOf(byte, types.i8), valueOf(bytes, types.i64)];
    return instructionOf(c.LLVMBuildMemSet(this.ref, to.ref, value.ref, size.ref, alignment));
  }

  atomicRmw(operation: AtomicOperation, address: Value, value: Value, ordering: Ordering): Instruction {
    const code = atomicOperations.indexOf(operation);
    return instructionOf(c.LLVMBuildAtomicRMW(this.ref, code, address.ref, value.ref, orderings.indexOf(ordering), 0));
  }

  cmpxchg(address: Value, expected: Value, value: Value, success: Ordering, failure: Ordering): Instruction {
    const [won, lost] = [orderings.indexOf(success), orderings.indexOf(failure)];
    return instructionOf(c.LLVMBuildAtomicCmpXchg(this.ref, address.ref, expected.ref, value.ref, won, lost, 0));
  }

  fence(ordering: Ordering, singleThread = false): Instruction {
    return instructionOf(c.LLVMBuildFence(this.ref, orderings.indexOf(ordering), Number(singleThread), ""));
  }

  extractElement(vector: Value, index: Operand): Value {
    return Value.of(c.LLVMBuildExtractElement(this.ref, vector.ref, valueOf(index, types.i32).ref, ""));
  }

  insertElement(vector: Value, element: Value, index: Operand): Value {
    return Value.of(c.LLVMBuildInsertElement(this.ref, vector.ref, element.ref, valueOf(index, types.i32).ref, ""));
  }

  /** Chooses elements of `first` followed by `second`. */
  shuffle(first: Value, second: Value | undefined, choices: readonly number[]): Value {
    const mask = constInts(types.i32, choices);
    return Value.of(c.LLVMBuildShuffleVector(this.ref, first.ref, (second ?? poisonOf(first.type)).ref, mask.ref, ""));
  }

  splat(value: Value, length: number): Value {
    const single = this.insertElement(poisonOf(Type.vector(value.type, length)), value, 0);
    return this.shuffle(single, undefined, new Array<number>(length).fill(0));
  }

  extractValue(aggregate: Value, index: number): Value {
    return Value.of(c.LLVMBuildExtractValue(this.ref, aggregate.ref, index, ""));
  }

  insertValue(aggregate: Value, element: Value, index: number): Value {
    return Value.of(c.LLVMBuildInsertValue(this.ref, aggregate.ref, element.ref, index, ""));
  }

  jump(target: Block): Instruction {
    return instructionOf(c.LLVMBuildBr(this.ref, target.ref));
  }

  branch(condition: Value, whenTrue: Block, whenFalse: Block): Instruction {
    return instructionOf(c.LLVMBuildCondBr(this.ref, condition.ref, whenTrue.ref, whenFalse.ref));
  }

  switch(value: Value, otherwise: Block): Instruction {
    return instructionOf(c.LLVMBuildSwitch(this.ref, value.ref, otherwise.ref, 0));
  }

  return(value?: Value): Instruction {
    return instructionOf(value ? c.LLVMBuildRet(this.ref, value.ref) : c.LLVMBuildRetVoid(this.ref));
  }

  unreachable(): Instruction {
    return instructionOf(c.LLVMBuildUnreachable(this.ref));
  }
}

function aligned(instruction: Instruction, alignment: number | undefined): Instruction {
  if (alignment) instruction.alignment = alignment;
  return instruction;
}
