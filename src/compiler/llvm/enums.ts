/** LLVM's C enums as the words that its IR uses. A name's index is its value. */

// Gaps are values that LLVM 19 does not use.
export const opcodes = [
  "", "ret", "br", "switch", "indirectbr", "invoke", "", "unreachable", "add", "fadd", "sub", "fsub", "mul", "fmul",
  "udiv", "sdiv", "fdiv", "urem", "srem", "frem", "shl", "lshr", "ashr", "and", "or", "xor", "alloca", "load", "store",
  "getelementptr", "trunc", "zext", "sext", "fptoui", "fptosi", "uitofp", "sitofp", "fptrunc", "fpext", "ptrtoint",
  "inttoptr", "bitcast", "icmp", "fcmp", "phi", "call", "select", "", "", "va_arg", "extractelement", "insertelement",
  "shufflevector", "extractvalue", "insertvalue", "fence", "cmpxchg", "atomicrmw", "resume", "landingpad",
  "addrspacecast", "cleanupret", "catchret", "catchpad", "cleanuppad", "catchswitch", "fneg", "callbr", "freeze",
] as const;
export type Opcode = (typeof opcodes)[number];

export const typeKinds = [
  "void", "half", "float", "double", "x86_fp80", "fp128", "ppc_fp128", "label", "integer", "function", "struct",
  "array", "pointer", "vector", "metadata", "x86_mmx", "token", "scalable_vector", "bfloat",
] as const;
export type TypeKind = (typeof typeKinds)[number];

export const valueKinds = [
  "argument", "block", "memoryUse", "memoryDef", "memoryPhi", "function", "alias", "ifunc", "variable", "blockAddress",
  "constantExpr", "constantArray", "constantStruct", "constantVector", "undef", "zeroAggregate", "constantDataArray",
  "constantDataVector", "constantInt", "constantFloat", "null", "tokenNone", "metadata", "inlineAsm", "instruction",
  "poison",
] as const;
export type ValueKind = (typeof valueKinds)[number];

export const linkages = [
  "external", "available_externally", "linkonce", "linkonce_odr", "", "weak", "weak_odr", "appending", "internal",
  "private", "", "", "extern_weak", "", "common",
] as const;
export type Linkage = (typeof linkages)[number];

export const visibilities = ["default", "hidden", "protected"] as const;
export type Visibility = (typeof visibilities)[number];

/** LLVM numbers these from `firstIntPredicate`. */
export const intPredicates = ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"] as const;
export const firstIntPredicate = 32;
export type IntPredicate = (typeof intPredicates)[number];

export const floatPredicates = [
  "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
] as const;
export type FloatPredicate = (typeof floatPredicates)[number];

export const orderings = ["none", "unordered", "monotonic", "", "acquire", "release", "acq_rel", "seq_cst"] as const;
export type Ordering = (typeof orderings)[number];

export const atomicOperations = [
  "xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "fadd", "fsub", "fmax", "fmin",
  "uinc_wrap", "udec_wrap",
] as const;
export type AtomicOperation = (typeof atomicOperations)[number];

export const fastMath = { reassoc: 1, nnan: 2, ninf: 4, nsz: 8, arcp: 16, contract: 32, afn: 64 } as const;

export const callingConventions = { c: 0, fast: 8, ptxKernel: 71, ptxDevice: 72, amdgpuKernel: 91 } as const;

export const addressSpaces = { generic: 0, global: 1, shared: 3, constant: 4, private: 5 } as const;
