import { enumeration, handle, nested, struct, union } from "../schema.ts";

export const hipUserObject_t = handle("userObject", "struct hipUserObject");
export const hipGraphExec_t = handle("graphExec", "struct hipGraphExec");
export const hipGraphNode_t = handle("graphNode", "struct hipGraphNode");
export const hipGraph_t = handle("graph", "struct ihipGraph");

export const hipBatchMemOpNodeParams = struct([
  "hipCtx_t ctx",
  "unsigned count",
  "hipStreamBatchMemOpParams* paramArray",
  "unsigned flags",
]);

export const hipGraphNodeType = enumeration({
  hipGraphNodeTypeKernel: 0,
  hipGraphNodeTypeMemcpy: 1,
  hipGraphNodeTypeMemset: 2,
  hipGraphNodeTypeHost: 3,
  hipGraphNodeTypeGraph: 4,
  hipGraphNodeTypeEmpty: 5,
  hipGraphNodeTypeWaitEvent: 6,
  hipGraphNodeTypeEventRecord: 7,
  hipGraphNodeTypeExtSemaphoreSignal: 8,
  hipGraphNodeTypeExtSemaphoreWait: 9,
  hipGraphNodeTypeMemAlloc: 10,
  hipGraphNodeTypeMemFree: 11,
  hipGraphNodeTypeMemcpyFromSymbol: 12,
  hipGraphNodeTypeMemcpyToSymbol: 13,
  hipGraphNodeTypeCount: 14,
});

export const hipHostNodeParams = struct(["hipHostFn_t fn", "void* userData"]);

export const hipKernelNodeParams = struct([
  "dim3 blockDim",
  "void** extra",
  "void* func",
  "dim3 gridDim",
  "void** kernelParams",
  "unsigned sharedMemBytes",
]);

export const hipMemsetParams = struct([
  "void* dst",
  "unsigned elementSize",
  "size_t height",
  "size_t pitch",
  "unsigned value",
  "size_t width",
]);

export const hipMemAllocNodeParams = struct([
  "hipMemPoolProps poolProps",
  "const hipMemAccessDesc* accessDescs",
  "size_t accessDescCount",
  "size_t bytesize",
  "void* dptr",
]);

export const HIP_MEMSET_NODE_PARAMS = struct([
  "hipDeviceptr_t dst",
  "size_t pitch",
  "unsigned value",
  "unsigned elementSize",
  "size_t width",
  "size_t height",
]);

export const hipGraphExecUpdateResult = enumeration({
  hipGraphExecUpdateSuccess: 0,
  hipGraphExecUpdateError: 1,
  hipGraphExecUpdateErrorTopologyChanged: 2,
  hipGraphExecUpdateErrorNodeTypeChanged: 3,
  hipGraphExecUpdateErrorFunctionChanged: 4,
  hipGraphExecUpdateErrorParametersChanged: 5,
  hipGraphExecUpdateErrorNotSupported: 6,
  hipGraphExecUpdateErrorUnsupportedFunctionChange: 7,
});

export const hipStreamCaptureMode = enumeration({
  hipStreamCaptureModeGlobal: 0,
  hipStreamCaptureModeThreadLocal: 1,
  hipStreamCaptureModeRelaxed: 2,
});

export const hipStreamCaptureStatus = enumeration({
  hipStreamCaptureStatusNone: 0,
  hipStreamCaptureStatusActive: 1,
  hipStreamCaptureStatusInvalidated: 2,
});

export const hipStreamUpdateCaptureDependenciesFlags = enumeration({
  hipStreamAddCaptureDependencies: 0,
  hipStreamSetCaptureDependencies: 1,
});

export const hipGraphMemAttributeType = enumeration({
  hipGraphMemAttrUsedMemCurrent: 0,
  hipGraphMemAttrUsedMemHigh: 1,
  hipGraphMemAttrReservedMemCurrent: 2,
  hipGraphMemAttrReservedMemHigh: 3,
});

export const hipUserObjectFlags = enumeration({ hipUserObjectNoDestructorSync: 1 });
export const hipUserObjectRetainFlags = enumeration({ hipGraphUserObjectMove: 1 });

export const hipGraphInstantiateFlags = enumeration({
  hipGraphInstantiateFlagAutoFreeOnLaunch: 1,
  hipGraphInstantiateFlagUpload: 2,
  hipGraphInstantiateFlagDeviceLaunch: 4,
  hipGraphInstantiateFlagUseNodePriority: 8,
});

export const hipGraphDebugDotFlags = enumeration({
  hipGraphDebugDotFlagsVerbose: 1,
  hipGraphDebugDotFlagsKernelNodeParams: 4,
  hipGraphDebugDotFlagsMemcpyNodeParams: 8,
  hipGraphDebugDotFlagsMemsetNodeParams: 16,
  hipGraphDebugDotFlagsHostNodeParams: 32,
  hipGraphDebugDotFlagsEventNodeParams: 64,
  hipGraphDebugDotFlagsExtSemasSignalNodeParams: 128,
  hipGraphDebugDotFlagsExtSemasWaitNodeParams: 256,
  hipGraphDebugDotFlagsKernelNodeAttributes: 512,
  hipGraphDebugDotFlagsHandles: 1024,
});

export const hipGraphInstantiateResult = enumeration({
  hipGraphInstantiateSuccess: 0,
  hipGraphInstantiateError: 1,
  hipGraphInstantiateInvalidStructure: 2,
  hipGraphInstantiateNodeOperationNotSupported: 3,
  hipGraphInstantiateMultipleDevicesNotSupported: 4,
});

export const hipGraphInstantiateParams = struct([
  "hipGraphNode_t errNode_out",
  "unsigned long long flags",
  "hipGraphInstantiateResult result_out",
  "hipStream_t uploadStream",
]);

export const hipMemcpyNodeParams = struct(["int flags", "int reserved[3]", "hipMemcpy3DParms copyParams"]);
export const hipChildGraphNodeParams = struct(["hipGraph_t graph"]);
export const hipEventWaitNodeParams = struct(["hipEvent_t event"]);
export const hipEventRecordNodeParams = struct(["hipEvent_t event"]);
export const hipMemFreeNodeParams = struct(["void* dptr"]);

export const hipGraphNodeParams = struct([
  "hipGraphNodeType type",
  "int reserved0[3]",
  nested("", union([
    "long long reserved1[29]",
    "hipKernelNodeParams kernel",
    "hipMemcpyNodeParams memcpy",
    "hipMemsetParams memset",
    "hipHostNodeParams host",
    "hipChildGraphNodeParams graph",
    "hipEventWaitNodeParams eventWait",
    "hipEventRecordNodeParams eventRecord",
    "hipExternalSemaphoreSignalNodeParams extSemSignal",
    "hipExternalSemaphoreWaitNodeParams extSemWait",
    "hipMemAllocNodeParams alloc",
    "hipMemFreeNodeParams free",
  ])),
  "long long reserved2",
]);

export const hipGraphDependencyType = enumeration({
  hipGraphDependencyTypeDefault: 0,
  hipGraphDependencyTypeProgrammatic: 1,
});

export const hipGraphEdgeData = struct([
  "unsigned char from_port",
  "unsigned char reserved[5]",
  "unsigned char to_port",
  "unsigned char type",
]);
