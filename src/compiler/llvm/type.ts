import { type TypeKind, typeKinds } from "./enums.ts";
import { bindLlvm, context, readRefs, type Ref, refsOf, takeMessage } from "./ffi.ts";

const c = bindLlvm({
  LLVMGetTypeKind: ["int", "ref"],
  LLVMPrintTypeToString: ["ref", "ref"],
  LLVMVoidTypeInContext: ["ref", "ref"],
  LLVMHalfTypeInContext: ["ref", "ref"],
  LLVMFloatTypeInContext: ["ref", "ref"],
  LLVMDoubleTypeInContext: ["ref", "ref"],
  LLVMIntTypeInContext: ["ref", "ref", "uint"],
  LLVMPointerTypeInContext: ["ref", "ref", "uint"],
  LLVMVectorType: ["ref", "ref", "uint"],
  LLVMArrayType2: ["ref", "ref", "u64"],
  LLVMStructTypeInContext: ["ref", "ref", "refs", "uint", "int"],
  LLVMFunctionType: ["ref", "ref", "refs", "uint", "int"],
  LLVMGetIntTypeWidth: ["uint", "ref"],
  LLVMGetPointerAddressSpace: ["uint", "ref"],
  LLVMGetElementType: ["ref", "ref"],
  LLVMGetVectorSize: ["uint", "ref"],
  LLVMGetArrayLength2: ["u64", "ref"],
  LLVMCountStructElementTypes: ["uint", "ref"],
  LLVMGetStructElementTypes: ["void", "ref", "out"],
  LLVMGetReturnType: ["ref", "ref"],
  LLVMCountParamTypes: ["uint", "ref"],
  LLVMGetParamTypes: ["void", "ref", "out"],
});

const floatBits: Partial<Record<TypeKind, number>> = { half: 16, bfloat: 16, float: 32, double: 64, fp128: 128 };
const known = new Map<Ref, Type>();
const integers: Type[] = [];

/** Equal types are the same object. */
export class Type {
  readonly kind: TypeKind;
  /** The width of an integer or floating-point type. */
  readonly bits: number;
  /** The length of a vector or an array. */
  readonly length: number;

  private constructor(readonly ref: Ref) {
    const kind = (this.kind = typeKinds[c.LLVMGetTypeKind(ref)]);
    this.bits = kind === "integer" ? c.LLVMGetIntTypeWidth(ref) : (floatBits[kind] ?? 0);
    this.length =
      kind === "vector" ? c.LLVMGetVectorSize(ref) : kind === "array" ? Number(c.LLVMGetArrayLength2(ref)) : 0;
  }

  static of(ref: Ref): Type {
    let type = known.get(ref);
    if (!type) known.set(ref, (type = new Type(ref)));
    return type;
  }

  static int(bits: number): Type {
    return (integers[bits] ??= Type.of(c.LLVMIntTypeInContext(context(), bits)));
  }

  static pointer(addressSpace = 0): Type {
    return Type.of(c.LLVMPointerTypeInContext(context(), addressSpace));
  }

  static vector(element: Type, length: number): Type {
    return Type.of(c.LLVMVectorType(element.ref, length));
  }

  static array(element: Type, length: number): Type {
    return Type.of(c.LLVMArrayType2(element.ref, length));
  }

  static struct(fields: readonly Type[], packed = false): Type {
    return Type.of(c.LLVMStructTypeInContext(context(), refsOf(fields), fields.length, Number(packed)));
  }

  static function(result: Type, params: readonly Type[], variadic = false): Type {
    return Type.of(c.LLVMFunctionType(result.ref, refsOf(params), params.length, Number(variadic)));
  }

  get isFloat(): boolean {
    return this.kind in floatBits;
  }

  get isAggregate(): boolean {
    return this.kind === "struct" || this.kind === "array";
  }

  get addressSpace(): number {
    return c.LLVMGetPointerAddressSpace(this.ref);
  }

  /** The element of a vector or an array. */
  get element(): Type {
    return Type.of(c.LLVMGetElementType(this.ref));
  }

  /** A vector's element, or else the type itself. */
  get scalar(): Type {
    return this.kind === "vector" ? this.element : this;
  }

  get fields(): Type[] {
    const count = c.LLVMCountStructElementTypes(this.ref);
    return readRefs(count, (array) => c.LLVMGetStructElementTypes(this.ref, array)).map(Type.of);
  }

  get result(): Type {
    return Type.of(c.LLVMGetReturnType(this.ref));
  }

  get params(): Type[] {
    return readRefs(c.LLVMCountParamTypes(this.ref), (array) => c.LLVMGetParamTypes(this.ref, array)).map(Type.of);
  }

  toString(): string {
    return takeMessage(c.LLVMPrintTypeToString(this.ref));
  }
}

/** Getters, so that importing this file does not load LLVM. */
export const types = {
  get void(): Type {
    return Type.of(c.LLVMVoidTypeInContext(context()));
  },
  get i1(): Type {
    return Type.int(1);
  },
  get i8(): Type {
    return Type.int(8);
  },
  get i16(): Type {
    return Type.int(16);
  },
  get i32(): Type {
    return Type.int(32);
  },
  get i64(): Type {
    return Type.int(64);
  },
  get f16(): Type {
    return Type.of(c.LLVMHalfTypeInContext(context()));
  },
  get f32(): Type {
    return Type.of(c.LLVMFloatTypeInContext(context()));
  },
  get f64(): Type {
    return Type.of(c.LLVMDoubleTypeInContext(context()));
  },
  get ptr(): Type {
    return Type.pointer();
  },
};
