/** Binds functions of LLVM's C API. The library loads, and each function binds, on first use. */
import koffi from "koffi";

/** The address of an LLVM object. Zero is null. */
export type Ref = number;

export const llvmLibraryName = "libLLVM.so.19.1";

const cTypes = {
  void: "void",
  ref: "uintptr_t",
  int: "int", // Also LLVMBool and enums.
  uint: "unsigned int",
  size: "size_t",
  i64: "int64_t",
  u64: "uint64_t",
  double: "double",
  text: "const char *",
  refs: "const uintptr_t *",
  bytes: "const void *",
  out: "void *",
} as const;

interface JsTypes {
  void: undefined;
  ref: Ref;
  int: number;
  uint: number;
  size: number;
  i64: number | bigint;
  u64: number | bigint;
  double: number;
  text: string;
  refs: readonly Ref[];
  bytes: Uint8Array;
  out: ArrayBufferView;
}

type CType = keyof JsTypes;
type Signature = readonly [result: CType, ...params: CType[]];
type Bound<S extends Signature> = S extends readonly [infer R extends CType, ...infer P extends CType[]]
  ? (...args: { [I in keyof P]: JsTypes[P[I]] }) => JsTypes[R]
  : never;

let library: ReturnType<typeof koffi.load> | undefined;

/** Takes each function's result type and then its parameter types, by its C name. */
export function bindLlvm<const S extends Record<string, Signature>>(signatures: S): { [N in keyof S]: Bound<S[N]> } {
  const api: Record<string, (...args: unknown[]) => unknown> = {};
  for (const [name, [result, ...params]] of Object.entries(signatures)) {
    api[name] = (...args) => {
      library ??= koffi.load(llvmLibraryName);
      api[name] = library.func(name, cTypes[result], params.map((param) => cTypes[param]));
      return api[name](...args);
    };
  }
  return api as unknown as { [N in keyof S]: Bound<S[N]> };
}

const c = bindLlvm({
  LLVMContextCreate: ["ref"],
  LLVMDisposeMessage: ["void", "ref"],
  LLVMGetBufferStart: ["ref", "ref"],
  LLVMGetBufferSize: ["size", "ref"],
  LLVMDisposeMemoryBuffer: ["void", "ref"],
});

let sharedContext: Ref | undefined;

/** The compiler is a process of its own, so one context serves all of it. */
export function context(): Ref {
  return (sharedContext ??= c.LLVMContextCreate());
}

/** Room for a pointer or size that LLVM writes. */
export class Out {
  readonly cell = new BigUint64Array(1);

  get value(): number {
    return Number(this.cell[0]);
  }
}

/** Collects the `count` objects that `fill` writes to an array. */
export function readRefs(count: number, fill: (array: BigUint64Array) => void): Ref[] {
  if (count === 0) return [];
  const array = new BigUint64Array(count);
  fill(array);
  return Array.from(array, Number);
}

export function readBytes(address: Ref, size: number): Buffer {
  return size === 0 ? Buffer.alloc(0) : Buffer.from(new Uint8Array(koffi.view(BigInt(address), size)));
}

/** Reads text from a function that returns its address and writes its length. */
export function readText(get: (length: BigUint64Array) => Ref): string {
  const length = new Out();
  const address = get(length.cell);
  return readBytes(address, length.value).toString();
}

/** Reads and frees a message that LLVM allocated. */
export function takeMessage(address: Ref): string {
  if (address === 0) return "";
  const text = koffi.decode(BigInt(address), "char", -1) as string;
  c.LLVMDisposeMessage(address);
  return text;
}

/** Reads and frees a memory buffer. */
export function takeBuffer(buffer: Ref): Buffer {
  const bytes = readBytes(c.LLVMGetBufferStart(buffer), c.LLVMGetBufferSize(buffer));
  c.LLVMDisposeMemoryBuffer(buffer);
  return bytes;
}

export function refsOf(objects: readonly { readonly ref: Ref }[]): Ref[] {
  return objects.map((object) => object.ref);
}

/** Walks one of LLVM's linked lists. */
export function listOf(first: Ref, next: (item: Ref) => Ref): Ref[] {
  const items: Ref[] = [];
  for (let item = first; item !== 0; item = next(item)) items.push(item);
  return items;
}
