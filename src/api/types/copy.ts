import { alias, enumeration, struct } from "../schema.ts";

export const hipMemoryType = enumeration({
  hipMemoryTypeUnregistered: 0,
  hipMemoryTypeHost: 1,
  hipMemoryTypeDevice: 2,
  hipMemoryTypeManaged: 3,
  hipMemoryTypeArray: 10,
  hipMemoryTypeUnified: 11,
});

export const hip_Memcpy2D = struct([
  "size_t srcXInBytes",
  "size_t srcY",
  "hipMemoryType srcMemoryType",
  "const void* srcHost",
  "hipDeviceptr_t srcDevice",
  "hipArray_t srcArray",
  "size_t srcPitch",
  "size_t dstXInBytes",
  "size_t dstY",
  "hipMemoryType dstMemoryType",
  "void* dstHost",
  "hipDeviceptr_t dstDevice",
  "hipArray_t dstArray",
  "size_t dstPitch",
  "size_t WidthInBytes",
  "size_t Height",
]);

export const hipMemcpyKind = enumeration({
  hipMemcpyHostToHost: 0,
  hipMemcpyHostToDevice: 1,
  hipMemcpyDeviceToHost: 2,
  hipMemcpyDeviceToDevice: 3,
  hipMemcpyDefault: 4,
  hipMemcpyDeviceToDeviceNoCU: 1024,
});

export const hipPitchedPtr = struct(["void* ptr", "size_t pitch", "size_t xsize", "size_t ysize"]);
export const hipExtent = struct(["size_t width", "size_t height", "size_t depth"]);
export const hipPos = struct(["size_t x", "size_t y", "size_t z"]);

export const hipMemcpy3DParms = struct([
  "hipArray_t srcArray",
  "hipPos srcPos",
  "hipPitchedPtr srcPtr",
  "hipArray_t dstArray",
  "hipPos dstPos",
  "hipPitchedPtr dstPtr",
  "hipExtent extent",
  "hipMemcpyKind kind",
]);

export const HIP_MEMCPY3D = struct([
  "size_t srcXInBytes",
  "size_t srcY",
  "size_t srcZ",
  "size_t srcLOD",
  "hipMemoryType srcMemoryType",
  "const void* srcHost",
  "hipDeviceptr_t srcDevice",
  "hipArray_t srcArray",
  "size_t srcPitch",
  "size_t srcHeight",
  "size_t dstXInBytes",
  "size_t dstY",
  "size_t dstZ",
  "size_t dstLOD",
  "hipMemoryType dstMemoryType",
  "void* dstHost",
  "hipDeviceptr_t dstDevice",
  "hipArray_t dstArray",
  "size_t dstPitch",
  "size_t dstHeight",
  "size_t WidthInBytes",
  "size_t Height",
  "size_t Depth",
]);

export const hipDeviceptr_t = alias("void*");
