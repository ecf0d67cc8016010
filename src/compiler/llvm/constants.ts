import { bindLlvm, context, refsOf } from "./ffi.ts";
import type { Type } from "./type.ts";
import { Value } from "./value.ts";

const c = bindLlvm({
  LLVMConstInt: ["ref", "ref", "i64", "int"],
  LLVMConstReal: ["ref", "ref", "double"],
  LLVMConstNull: ["ref", "ref"],
  LLVMConstAllOnes: ["ref", "ref"],
  LLVMGetPoison: ["ref", "ref"],
  LLVMGetUndef: ["ref", "ref"],
  LLVMConstVector: ["ref", "refs", "uint"],
  LLVMConstArray2: ["ref", "ref", "refs", "u64"],
  LLVMConstStructInContext: ["ref", "ref", "refs", "uint", "int"],
  LLVMConstStringInContext2: ["ref", "ref", "bytes", "size", "int"],
  LLVMConstPointerCast: ["ref", "ref", "ref"],
  LLVMGetInlineAsm: ["ref", "ref", "text", "size", "text", "size", "int", "int", "int", "int"],
});

// LLVM never frees a constant without global operands, and the vectoriser asks for the same ones all the time.
const integers = new Map<Type, Map<number | bigint, Value>>();
const integerVectors = new Map<string, Value>();

/** An integer, or a vector of equal ones. A value too wide for the type wraps. */
export function constInt(type: Type, value: number | bigint): Value {
  let known = integers.get(type);
  if (!known) integers.set(type, (known = new Map()));
  let constant = known.get(value);
  if (!constant) {
    constant =
      type.kind === "vector"
        ? constVector(new Array<Value>(type.length).fill(constInt(type.element, value)))
        : Value.of(c.LLVMConstInt(type.ref, BigInt.asIntN(64, BigInt(value)), 1));
    known.set(value, constant);
  }
  return constant;
}

export function constInts(element: Type, values: readonly (number | bigint)[]): Value {
  const key = `${element.bits} ${values.join()}`;
  if (!integerVectors.has(key)) integerVectors.set(key, constVector(values.map((value) => constInt(element, value))));
  return integerVectors.get(key)!;
}

export function constFloat(type: Type, value: number): Value {
  return Value.of(c.LLVMConstReal(type.ref, value));
}

export function zeroOf(type: Type): Value {
  return Value.of(c.LLVMConstNull(type.ref));
}

export function allOnesOf(type: Type): Value {
  return Value.of(c.LLVMConstAllOnes(type.ref));
}

export function poisonOf(type: Type): Value {
  return Value.of(c.LLVMGetPoison(type.ref));
}

export function undefOf(type: Type): Value {
  return Value.of(c.LLVMGetUndef(type.ref));
}

export function constVector(elements: readonly Value[]): Value {
  return Value.of(c.LLVMConstVector(refsOf(elements), elements.length));
}

export function constArray(element: Type, elements: readonly Value[]): Value {
  return Value.of(c.LLVMConstArray2(element.ref, refsOf(elements), elements.length));
}

export function constStruct(fields: readonly Value[], packed = false): Value {
  return Value.of(c.LLVMConstStructInContext(context(), refsOf(fields), fields.length, Number(packed)));
}

/** An array of exactly these bytes. */
export function constBytes(bytes: Uint8Array): Value {
  return Value.of(c.LLVMConstStringInContext2(context(), bytes, bytes.length, 1));
}

/** Casts a constant pointer to another address space. */
export function constPointerCast(pointer: Value, type: Type): Value {
  return Value.of(c.LLVMConstPointerCast(pointer.ref, type.ref));
}

export function inlineAsm(type: Type, text: string, constraints: string, hasSideEffects: boolean): Value {
  const sideEffects = Number(hasSideEffects);
  return Value.of(
    c.LLVMGetInlineAsm(type.ref, text, text.length, constraints, constraints.length, sideEffects, 0, 0, 0),
  );
}
