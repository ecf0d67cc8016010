import { enumeration, handle, nested, struct, union } from "../schema.ts";

export const hipExternalSemaphore_t = handle("externalSemaphore", "void");
export const hipExternalMemory_t = handle("externalMemory", "void");
export const hipGraphicsResource_t = handle("graphicsResource", "struct _hipGraphicsResource");

export const hipExternalMemoryHandleType = enumeration({
  hipExternalMemoryHandleTypeOpaqueFd: 1,
  hipExternalMemoryHandleTypeOpaqueWin32: 2,
  hipExternalMemoryHandleTypeOpaqueWin32Kmt: 3,
  hipExternalMemoryHandleTypeD3D12Heap: 4,
  hipExternalMemoryHandleTypeD3D12Resource: 5,
  hipExternalMemoryHandleTypeD3D11Resource: 6,
  hipExternalMemoryHandleTypeD3D11ResourceKmt: 7,
  hipExternalMemoryHandleTypeNvSciBuf: 8,
}, { tag: "hipExternalMemoryHandleType_enum" });

export const hipExternalMemoryHandleDesc = struct([
  "hipExternalMemoryHandleType type",
  nested("handle", union([
    "int fd",
    nested("win32", struct(["void* handle", "const void* name"])),
    "const void* nvSciBufObject",
  ])),
  "unsigned long long size",
  "unsigned flags",
  "unsigned reserved[16]",
], { tag: "hipExternalMemoryHandleDesc_st" });

export const hipExternalMemoryBufferDesc = struct([
  "unsigned long long offset",
  "unsigned long long size",
  "unsigned flags",
  "unsigned reserved[16]",
], { tag: "hipExternalMemoryBufferDesc_st" });

export const hipExternalMemoryMipmappedArrayDesc = struct([
  "unsigned long long offset",
  "hipChannelFormatDesc formatDesc",
  "hipExtent extent",
  "unsigned flags",
  "unsigned numLevels",
], { tag: "hipExternalMemoryMipmappedArrayDesc_st" });

export const hipExternalSemaphoreHandleType = enumeration({
  hipExternalSemaphoreHandleTypeOpaqueFd: 1,
  hipExternalSemaphoreHandleTypeOpaqueWin32: 2,
  hipExternalSemaphoreHandleTypeOpaqueWin32Kmt: 3,
  hipExternalSemaphoreHandleTypeD3D12Fence: 4,
  hipExternalSemaphoreHandleTypeD3D11Fence: 5,
  hipExternalSemaphoreHandleTypeNvSciSync: 6,
  hipExternalSemaphoreHandleTypeKeyedMutex: 7,
  hipExternalSemaphoreHandleTypeKeyedMutexKmt: 8,
  hipExternalSemaphoreHandleTypeTimelineSemaphoreFd: 9,
  hipExternalSemaphoreHandleTypeTimelineSemaphoreWin32: 10,
}, { tag: "hipExternalSemaphoreHandleType_enum" });

export const hipExternalSemaphoreHandleDesc = struct([
  "hipExternalSemaphoreHandleType type",
  nested("handle", union([
    "int fd",
    nested("win32", struct(["void* handle", "const void* name"])),
    "const void* NvSciSyncObj",
  ])),
  "unsigned flags",
  "unsigned reserved[16]",
], { tag: "hipExternalSemaphoreHandleDesc_st" });

export const hipExternalSemaphoreSignalParams = struct([
  nested("params", struct([
    nested("fence", struct(["unsigned long long value"])),
    nested("nvSciSync", union(["void* fence", "unsigned long long reserved"])),
    nested("keyedMutex", struct(["unsigned long long key"])),
    "unsigned reserved[12]",
  ])),
  "unsigned flags",
  "unsigned reserved[16]",
], { tag: "hipExternalSemaphoreSignalParams_st" });

export const hipExternalSemaphoreWaitParams = struct([
  nested("params", struct([
    nested("fence", struct(["unsigned long long value"])),
    nested("nvSciSync", union(["void* fence", "unsigned long long reserved"])),
    nested("keyedMutex", struct(["unsigned long long key", "unsigned timeoutMs"])),
    "unsigned reserved[10]",
  ])),
  "unsigned flags",
  "unsigned reserved[16]",
], { tag: "hipExternalSemaphoreWaitParams_st" });

export const hipGraphicsRegisterFlags = enumeration({
  hipGraphicsRegisterFlagsNone: 0,
  hipGraphicsRegisterFlagsReadOnly: 1,
  hipGraphicsRegisterFlagsWriteDiscard: 2,
  hipGraphicsRegisterFlagsSurfaceLoadStore: 4,
  hipGraphicsRegisterFlagsTextureGather: 8,
});

export const hipExternalSemaphoreSignalNodeParams = struct([
  "hipExternalSemaphore_t* extSemArray",
  "const hipExternalSemaphoreSignalParams* paramsArray",
  "unsigned numExtSems",
]);

export const hipExternalSemaphoreWaitNodeParams = struct([
  "hipExternalSemaphore_t* extSemArray",
  "const hipExternalSemaphoreWaitParams* paramsArray",
  "unsigned numExtSems",
]);
