import { alias, callback, enumeration, handle, struct, type TypeEntry } from "../schema.ts";

export const types: ReadonlyMap<string, TypeEntry> = new Map<string, TypeEntry>([
  ["hipError_t", enumeration({ hipSuccess: 0, hipErrorInvalidValue: 1 })],
  ["hipStream_t", handle("stream", "struct ihipStream_t")],
  ["hipDeviceptr_t", alias("void*")],
  ["hipHostFn_t", callback(["void* userData"])],
  ["dim3", struct(["uint32_t x", "uint32_t y", "uint32_t z"])],
]);
