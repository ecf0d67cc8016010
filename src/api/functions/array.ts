/** Arrays: memory with a texel format, and copies to and from it. */
import { api } from "../schema.ts";

export default {
  hipCreateChannelDesc: api("4.2", "Builds a texel format from its channels' widths.", [
    "int x", "int y", "int z", "int w", "hipChannelFormatKind f",
  ], { returns: "hipChannelFormatDesc", header: "channel_descriptor.h" }),
  hipMallocArray: api("4.2", "Allocates a 1D or 2D array.", [
    "out hipArray_t* array", "in const hipChannelFormatDesc* desc", "size_t width", "size_t height = 0",
    "unsigned flags = hipArrayDefault",
  ]),
  hipMalloc3DArray: api("4.2", "Allocates an array of any shape.", [
    "out hipArray_t* array", "in const hipChannelFormatDesc* desc", "hipExtent extent", "unsigned flags",
  ]),
  hipArrayCreate: api("4.2", "Allocates a 1D or 2D array, driver style.", [
    "out hipArray_t* pHandle", "in const HIP_ARRAY_DESCRIPTOR* pAllocateArray",
  ]),
  hipArray3DCreate: api("4.2", "Allocates an array of any shape, driver style.", [
    "out hipArray_t* array", "in const HIP_ARRAY3D_DESCRIPTOR* pAllocateArray",
  ]),
  hipFreeArray: api("4.2", "Frees an array.", ["hipArray_t array"]),
  hipArrayDestroy: api("4.3", "Frees an array, driver style.", ["hipArray_t array"]),
  hipArrayGetInfo: api("5.6", "Gives an array's format, extent and flags.", [
    "out hipChannelFormatDesc* desc", "out hipExtent* extent", "out unsigned* flags", "hipArray_t array",
  ]),
  hipArrayGetDescriptor: api("5.6", "Describes a 1D or 2D array, driver style.", [
    "out HIP_ARRAY_DESCRIPTOR* pArrayDescriptor", "hipArray_t array",
  ]),
  hipArray3DGetDescriptor: api("5.6", "Describes any array, driver style.", [
    "out HIP_ARRAY3D_DESCRIPTOR* pArrayDescriptor", "hipArray_t array",
  ]),
  hipGetChannelDesc: api("4.2", "Gives an array's format.", [
    "out hipChannelFormatDesc* desc", "hipArray_const_t array",
  ]),
  hipMallocMipmappedArray: api("4.2", "Allocates a pyramid of arrays.", [
    "out hipMipmappedArray_t* mipmappedArray", "in const hipChannelFormatDesc* desc", "hipExtent extent",
    "unsigned numLevels", "unsigned flags = 0",
  ]),
  hipMipmappedArrayCreate: api("4.2", "Allocates a pyramid of arrays, driver style.", [
    "out hipMipmappedArray_t* pHandle", "in HIP_ARRAY3D_DESCRIPTOR* pMipmappedArrayDesc", "unsigned numMipmapLevels",
  ]),
  hipFreeMipmappedArray: api("4.2", "Frees a pyramid of arrays.", ["hipMipmappedArray_t mipmappedArray"]),
  hipMipmappedArrayDestroy: api("4.2", "Frees a pyramid of arrays, driver style.", [
    "hipMipmappedArray_t hMipmappedArray",
  ]),
  hipGetMipmappedArrayLevel: api("4.2", "Gives one level of a pyramid.", [
    "out hipArray_t* levelArray", "hipMipmappedArray_const_t mipmappedArray", "unsigned level",
  ]),
  hipMipmappedArrayGetLevel: api("4.2", "Gives one level of a pyramid, driver style.", [
    "out hipArray_t* pLevelArray", "hipMipmappedArray_t hMipMappedArray", "unsigned level",
  ]),
  hipMemcpyToArray: api("4.2", "Copies bytes into an array.", [
    "hipArray_t dst", "size_t wOffset", "size_t hOffset", "const void* src", "size_t count", "hipMemcpyKind kind",
  ], { deprecated: "hipMemcpy2DToArray" }),
  hipMemcpyFromArray: api("4.2", "Copies bytes out of an array.", [
    "void* dst", "hipArray_const_t srcArray", "size_t wOffset", "size_t hOffset", "size_t count", "hipMemcpyKind kind",
  ], { perThread: "5.3", deprecated: "hipMemcpy2DFromArray" }),
  hipMemcpy2DToArray: api("4.2", "Copies rows into an array.", [
    "hipArray_t dst", "size_t wOffset", "size_t hOffset", "const void* src", "size_t spitch", "size_t width",
    "size_t height", "hipMemcpyKind kind",
  ], { perThread: "5.2" }),
  hipMemcpy2DToArrayAsync: api("4.3", "Queues a copy of rows into an array.", [
    "hipArray_t dst", "size_t wOffset", "size_t hOffset", "const void* src", "size_t spitch", "size_t width",
    "size_t height", "hipMemcpyKind kind", "hipStream_t stream = 0",
  ], { perThread: "5.3" }),
  hipMemcpy2DFromArray: api("4.2", "Copies rows out of an array.", [
    "void* dst", "size_t dpitch", "hipArray_const_t src", "size_t wOffset", "size_t hOffset", "size_t width",
    "size_t height", "hipMemcpyKind kind",
  ], { perThread: "5.2" }),
  hipMemcpy2DFromArrayAsync: api("4.2", "Queues a copy of rows out of an array.", [
    "void* dst", "size_t dpitch", "hipArray_const_t src", "size_t wOffset", "size_t hOffset", "size_t width",
    "size_t height", "hipMemcpyKind kind", "hipStream_t stream = 0",
  ], { perThread: "5.3" }),
  hipMemcpy2DArrayToArray: api("6.2", "Copies rows between arrays.", [
    "hipArray_t dst", "size_t wOffsetDst", "size_t hOffsetDst", "hipArray_const_t src", "size_t wOffsetSrc",
    "size_t hOffsetSrc", "size_t width", "size_t height", "hipMemcpyKind kind",
  ]),
  hipMemcpyHtoA: api("4.2", "Copies from the host into a 1D array.", [
    "hipArray_t dstArray", "size_t dstOffset", "const void* srcHost", "size_t count",
  ]),
  hipMemcpyHtoAAsync: api("6.2", "Queues a copy from the host into a 1D array.", [
    "hipArray_t dstArray", "size_t dstOffset", "const void* srcHost", "size_t ByteCount", "hipStream_t stream",
  ]),
  hipMemcpyAtoH: api("4.2", "Copies from a 1D array to the host.", [
    "void* dst", "hipArray_t srcArray", "size_t srcOffset", "size_t count",
  ]),
  hipMemcpyAtoHAsync: api("6.2", "Queues a copy from a 1D array to the host.", [
    "void* dstHost", "hipArray_t srcArray", "size_t srcOffset", "size_t ByteCount", "hipStream_t stream",
  ]),
  hipMemcpyDtoA: api("6.2", "Copies from device memory into a 1D array.", [
    "hipArray_t dstArray", "size_t dstOffset", "hipDeviceptr_t srcDevice", "size_t ByteCount",
  ]),
  hipMemcpyAtoD: api("6.2", "Copies from a 1D array to device memory.", [
    "hipDeviceptr_t dstDevice", "hipArray_t srcArray", "size_t srcOffset", "size_t ByteCount",
  ]),
  hipMemcpyAtoA: api("6.2", "Copies between 1D arrays.", [
    "hipArray_t dstArray", "size_t dstOffset", "hipArray_t srcArray", "size_t srcOffset", "size_t ByteCount",
  ]),
};
