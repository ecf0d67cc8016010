import { enumeration, handle, nested, struct, union } from "../schema.ts";

export const hipMemGenericAllocationHandle_t = handle("allocationHandle", "struct ihipMemGenericAllocationHandle");
export const hipMemPool_t = handle("memPool", "struct ihipMemPoolHandle_t");

export const hipPointerAttribute_t = struct([
  "hipMemoryType type",
  "int device",
  "void* devicePointer",
  "void* hostPointer",
  "int isManaged",
  "unsigned allocationFlags",
]);

export const hipIpcMemHandle_t = struct(["char reserved[64]"], { tag: "hipIpcMemHandle_st" });

export const hipMemoryAdvise = enumeration({
  hipMemAdviseSetReadMostly: 1,
  hipMemAdviseUnsetReadMostly: 2,
  hipMemAdviseSetPreferredLocation: 3,
  hipMemAdviseUnsetPreferredLocation: 4,
  hipMemAdviseSetAccessedBy: 5,
  hipMemAdviseUnsetAccessedBy: 6,
  hipMemAdviseSetCoarseGrain: 100,
  hipMemAdviseUnsetCoarseGrain: 101,
});

export const hipMemRangeCoherencyMode = enumeration({
  hipMemRangeCoherencyModeFineGrain: 0,
  hipMemRangeCoherencyModeCoarseGrain: 1,
  hipMemRangeCoherencyModeIndeterminate: 2,
});

export const hipMemRangeAttribute = enumeration({
  hipMemRangeAttributeReadMostly: 1,
  hipMemRangeAttributePreferredLocation: 2,
  hipMemRangeAttributeAccessedBy: 3,
  hipMemRangeAttributeLastPrefetchLocation: 4,
  hipMemRangeAttributeCoherencyMode: 100,
});

export const hipMemPoolAttr = enumeration({
  hipMemPoolReuseFollowEventDependencies: 1,
  hipMemPoolReuseAllowOpportunistic: 2,
  hipMemPoolReuseAllowInternalDependencies: 3,
  hipMemPoolAttrReleaseThreshold: 4,
  hipMemPoolAttrReservedMemCurrent: 5,
  hipMemPoolAttrReservedMemHigh: 6,
  hipMemPoolAttrUsedMemCurrent: 7,
  hipMemPoolAttrUsedMemHigh: 8,
});

export const hipMemLocationType = enumeration({ hipMemLocationTypeInvalid: 0, hipMemLocationTypeDevice: 1 });
export const hipMemLocation = struct(["hipMemLocationType type", "int id"]);

export const hipMemAccessFlags = enumeration({
  hipMemAccessFlagsProtNone: 0,
  hipMemAccessFlagsProtRead: 1,
  hipMemAccessFlagsProtReadWrite: 3,
});

export const hipMemAccessDesc = struct(["hipMemLocation location", "hipMemAccessFlags flags"]);

export const hipMemAllocationType = enumeration({
  hipMemAllocationTypeInvalid: 0,
  hipMemAllocationTypePinned: 1,
  hipMemAllocationTypeMax: 0x7fffffff,
});

export const hipMemAllocationHandleType = enumeration({
  hipMemHandleTypeNone: 0,
  hipMemHandleTypePosixFileDescriptor: 1,
  hipMemHandleTypeWin32: 2,
  hipMemHandleTypeWin32Kmt: 4,
});

export const hipMemPoolProps = struct([
  "hipMemAllocationType allocType",
  "hipMemAllocationHandleType handleTypes",
  "hipMemLocation location",
  "void* win32SecurityAttributes",
  "size_t maxSize",
  "unsigned char reserved[56]",
]);

export const hipMemPoolPtrExportData = struct(["unsigned char reserved[64]"]);

export const hipMemAllocationProp = struct([
  "hipMemAllocationType type",
  "hipMemAllocationHandleType requestedHandleType",
  "hipMemLocation location",
  "void* win32HandleMetaData",
  nested("allocFlags", struct([
    "unsigned char compressionType",
    "unsigned char gpuDirectRDMACapable",
    "unsigned short usage",
  ])),
]);

export const hipMemAllocationGranularity_flags = enumeration({
  hipMemAllocationGranularityMinimum: 0,
  hipMemAllocationGranularityRecommended: 1,
});

export const hipMemHandleType = enumeration({ hipMemHandleTypeGeneric: 0 });
export const hipMemOperationType = enumeration({ hipMemOperationTypeMap: 1, hipMemOperationTypeUnmap: 2 });

export const hipArraySparseSubresourceType = enumeration({
  hipArraySparseSubresourceTypeSparseLevel: 0,
  hipArraySparseSubresourceTypeMiptail: 1,
});

export const hipArrayMapInfo = struct([
  "hipResourceType resourceType",
  nested("resource", union(["hipMipmappedArray mipmap", "hipArray_t array"])),
  "hipArraySparseSubresourceType subresourceType",
  nested("subresource", union([
    nested("sparseLevel", struct([
      "unsigned level",
      "unsigned layer",
      "unsigned offsetX",
      "unsigned offsetY",
      "unsigned offsetZ",
      "unsigned extentWidth",
      "unsigned extentHeight",
      "unsigned extentDepth",
    ])),
    nested("miptail", struct(["unsigned layer", "unsigned long long offset", "unsigned long long size"])),
  ])),
  "hipMemOperationType memOperationType",
  "hipMemHandleType memHandleType",
  nested("memHandle", union(["hipMemGenericAllocationHandle_t memHandle"])),
  "unsigned long long offset",
  "unsigned deviceBitMask",
  "unsigned flags",
  "unsigned reserved[2]",
]);
