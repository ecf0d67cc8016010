import { callback, enumeration, handle, nested, struct, union } from "../schema.ts";

export const hipEvent_t = handle("event", "struct ihipEvent_t");
export const hipStream_t = handle("stream", "struct ihipStream_t");
export const hipIpcEventHandle_t = struct(["char reserved[64]"], { tag: "hipIpcEventHandle_st" });

export const hipStreamBatchMemOpType = enumeration({
  hipStreamMemOpWaitValue32: 1,
  hipStreamMemOpWriteValue32: 2,
  hipStreamMemOpWaitValue64: 4,
  hipStreamMemOpWriteValue64: 5,
  hipStreamMemOpBarrier: 6,
  hipStreamMemOpFlushRemoteWrites: 3,
});

export const hipStreamBatchMemOpParams = union([
  "hipStreamBatchMemOpType operation",
  nested("waitValue", struct([
    "hipStreamBatchMemOpType operation",
    "hipDeviceptr_t address",
    nested("", union(["uint32_t value", "uint64_t value64"])),
    "unsigned flags",
    "hipDeviceptr_t alias",
  ], { tag: "hipStreamMemOpWaitValueParams_t" })),
  nested("writeValue", struct([
    "hipStreamBatchMemOpType operation",
    "hipDeviceptr_t address",
    nested("", union(["uint32_t value", "uint64_t value64"])),
    "unsigned flags",
    "hipDeviceptr_t alias",
  ], { tag: "hipStreamMemOpWriteValueParams_t" })),
  nested("flushRemoteWrites", struct([
    "hipStreamBatchMemOpType operation",
    "unsigned flags",
  ], { tag: "hipStreamMemOpFlushRemoteWritesParams_t" })),
  nested("memoryBarrier", struct([
    "hipStreamBatchMemOpType operation",
    "unsigned flags",
  ], { tag: "hipStreamMemOpMemoryBarrierParams_t" })),
  "uint64_t pad[6]",
], { tag: "hipStreamBatchMemOpParams_union" });

export const hipHostFn_t = callback(["void* userData"]);
export const hipStreamCallback_t = callback(["hipStream_t stream", "hipError_t status", "void* userData"]);
