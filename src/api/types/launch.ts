import { enumeration, handle, struct, union } from "../schema.ts";

export const hipFunction_t = handle("function", "struct ihipModuleSymbol_t");
export const hipModule_t = handle("module", "struct ihipModule_t");

export const hipFuncAttributes = struct([
  "int binaryVersion",
  "int cacheModeCA",
  "size_t constSizeBytes",
  "size_t localSizeBytes",
  "int maxDynamicSharedSizeBytes",
  "int maxThreadsPerBlock",
  "int numRegs",
  "int preferredShmemCarveout",
  "int ptxVersion",
  "size_t sharedSizeBytes",
]);

export const hipJitOption = enumeration({
  hipJitOptionMaxRegisters: 0,
  hipJitOptionThreadsPerBlock: 1,
  hipJitOptionWallTime: 2,
  hipJitOptionInfoLogBuffer: 3,
  hipJitOptionInfoLogBufferSizeBytes: 4,
  hipJitOptionErrorLogBuffer: 5,
  hipJitOptionErrorLogBufferSizeBytes: 6,
  hipJitOptionOptimizationLevel: 7,
  hipJitOptionTargetFromContext: 8,
  hipJitOptionTarget: 9,
  hipJitOptionFallbackStrategy: 10,
  hipJitOptionGenerateDebugInfo: 11,
  hipJitOptionLogVerbose: 12,
  hipJitOptionGenerateLineInfo: 13,
  hipJitOptionCacheMode: 14,
  hipJitOptionSm3xOpt: 15,
  hipJitOptionFastCompile: 16,
  hipJitOptionNumOptions: 17,
});

export const hipFuncAttribute = enumeration({
  hipFuncAttributeMaxDynamicSharedMemorySize: 8,
  hipFuncAttributePreferredSharedMemoryCarveout: 9,
  hipFuncAttributeMax: 10,
});

export const hipFuncCache_t = enumeration({
  hipFuncCachePreferNone: 0,
  hipFuncCachePreferShared: 1,
  hipFuncCachePreferL1: 2,
  hipFuncCachePreferEqual: 3,
});

export const dim3 = struct([
  "uint32_t x",
  "uint32_t y",
  "uint32_t z",
], {
  cppMembers: "constexpr dim3(uint32_t _x = 1, uint32_t _y = 1, uint32_t _z = 1) : x(_x), y(_y), z(_z) {}",
});

export const hipLaunchParams = struct([
  "void* func",
  "dim3 gridDim",
  "dim3 blockDim",
  "void** args",
  "size_t sharedMem",
  "hipStream_t stream",
], { tag: "hipLaunchParams_t" });

export const hipFunctionLaunchParams = struct([
  "hipFunction_t function",
  "unsigned gridDimX",
  "unsigned gridDimY",
  "unsigned gridDimZ",
  "unsigned blockDimX",
  "unsigned blockDimY",
  "unsigned blockDimZ",
  "unsigned sharedMemBytes",
  "hipStream_t hStream",
  "void** kernelParams",
], { tag: "hipFunctionLaunchParams_t" });

export const hipAccessProperty = enumeration({
  hipAccessPropertyNormal: 0,
  hipAccessPropertyStreaming: 1,
  hipAccessPropertyPersisting: 2,
});

export const hipAccessPolicyWindow = struct([
  "void* base_ptr",
  "hipAccessProperty hitProp",
  "float hitRatio",
  "hipAccessProperty missProp",
  "size_t num_bytes",
]);

export const hipLaunchAttributeID = enumeration({
  hipLaunchAttributeAccessPolicyWindow: 1,
  hipLaunchAttributeCooperative: 2,
  hipLaunchAttributePriority: 8,
});

export const hipLaunchAttributeValue = union([
  "hipAccessPolicyWindow accessPolicyWindow",
  "int cooperative",
  "int priority",
]);
