/** Allocating memory and asking about it. */
import { api } from "../schema.ts";

export default {
  hipMalloc: api("4.2", "Allocates device memory.", ["out void** ptr", "size_t size"]),
  hipExtMallocWithFlags: api("4.2", "Allocates device memory of a special kind.", [
    "out void** ptr", "size_t sizeBytes", "unsigned flags",
  ]),
  hipMallocPitch: api("4.2", "Allocates padded rows of device memory.", [
    "out void** ptr", "out size_t* pitch", "size_t width", "size_t height",
  ]),
  hipMemAllocPitch: api("4.2", "Allocates padded rows of device memory, driver style.", [
    "out hipDeviceptr_t* dptr", "out size_t* pitch", "size_t widthInBytes", "size_t height",
    "unsigned elementSizeBytes",
  ]),
  hipMalloc3D: api("4.2", "Allocates padded slices of device memory.", [
    "out hipPitchedPtr* pitchedDevPtr", "hipExtent extent",
  ]),
  hipFree: api("4.2", "Waits for the device, then frees memory.", ["void* ptr"]),
  hipHostMalloc: api("4.2", "Allocates pinned host memory.", ["out void** ptr", "size_t size", "unsigned flags"]),
  hipHostAlloc: api("4.2", "Allocates pinned host memory, under CUDA's name.", [
    "out void** ptr", "size_t size", "unsigned flags",
  ]),
  hipExtHostAlloc: api("6.3", "Allocates pinned host memory, with AMD's extra flags.", [
    "out void** ptr", "size_t size", "unsigned flags",
  ]),
  hipMallocHost: api("4.2", "Allocates pinned host memory with default flags.", [
    "out void** ptr", "size_t size",
  ], { deprecated: "hipHostMalloc" }),
  hipMemAllocHost: api("4.2", "Allocates pinned host memory, driver style.", [
    "out void** ptr", "size_t size",
  ], { deprecated: "hipHostMalloc" }),
  hipHostFree: api("4.2", "Frees pinned host memory.", ["void* ptr"]),
  hipFreeHost: api("4.2", "Frees pinned host memory, under CUDA's name.", ["void* ptr"]),
  hipHostRegister: api("4.2", "Pins memory that the program allocated.", [
    "void* hostPtr", "size_t sizeBytes", "unsigned flags",
  ]),
  hipHostUnregister: api("4.2", "Unpins registered memory.", ["void* hostPtr"]),
  hipHostGetDevicePointer: api("4.2", "Gives the address at which devices see pinned memory.", [
    "out void** devPtr", "void* hstPtr", "unsigned flags",
  ]),
  hipHostGetFlags: api("4.2", "Gives the flags of pinned memory.", ["out unsigned* flagsPtr", "void* hostPtr"]),
  hipMallocManaged: api("4.2", "Allocates memory that host and devices share.", [
    "out void** dev_ptr", "size_t size", "unsigned flags = hipMemAttachGlobal",
  ]),
  hipMemPrefetchAsync: api("4.2", "Queues a move of managed memory.", [
    "const void* dev_ptr", "size_t count", "int device", "hipStream_t stream = 0",
  ]),
  hipMemAdvise: api("4.2", "Says how managed memory will be used.", [
    "const void* dev_ptr", "size_t count", "hipMemoryAdvise advice", "int device",
  ]),
  hipMemRangeGetAttribute: api("4.2", "Gives one property of a managed range.", [
    "void* data", "size_t data_size", "hipMemRangeAttribute attribute", "const void* dev_ptr", "size_t count",
  ]),
  hipMemRangeGetAttributes: api("4.2", "Gives several properties of a managed range.", [
    "void** data", "size_t* data_sizes", "hipMemRangeAttribute* attributes", "size_t num_attributes",
    "const void* dev_ptr", "size_t count",
  ]),
  hipStreamAttachMemAsync: api("4.2", "Ties managed memory to a stream.", [
    "hipStream_t stream", "void* dev_ptr", "size_t length = 0", "unsigned flags = hipMemAttachSingle",
  ]),
  hipMemGetInfo: api("4.2", "Gives the current device's free and total memory.", [
    "out size_t* free", "out size_t* total",
  ]),
  hipMemPtrGetInfo: api("4.2", "Gives the size of an allocation.", ["void* ptr", "out size_t* size"]),
  hipMemGetAddressRange: api("4.2", "Gives the bounds of the allocation around an address.", [
    "out hipDeviceptr_t* pbase", "out size_t* psize", "hipDeviceptr_t dptr",
  ]),
  hipPointerGetAttributes: api("4.2", "Describes the memory at an address.", [
    "out hipPointerAttribute_t* attributes", "const void* ptr",
  ]),
  hipPointerGetAttribute: api("5.0", "Gives one property of the memory at an address.", [
    "void* data", "hipPointer_attribute attribute", "hipDeviceptr_t ptr",
  ]),
  hipDrvPointerGetAttributes: api("5.0", "Gives several properties of the memory at an address.", [
    "unsigned numAttributes", "hipPointer_attribute* attributes", "void** data", "hipDeviceptr_t ptr",
  ]),
  hipPointerSetAttribute: api("4.2", "Sets a property of the memory at an address.", [
    "const void* value", "hipPointer_attribute attribute", "hipDeviceptr_t ptr",
  ]),
  hipGetSymbolAddress: api("4.2", "Gives a device variable's address.", ["out void** devPtr", "const void* symbol"]),
  hipGetSymbolSize: api("4.2", "Gives a device variable's size.", ["out size_t* size", "const void* symbol"]),
  hipIpcGetMemHandle: api("4.2", "Names an allocation for another process.", [
    "out hipIpcMemHandle_t* handle", "void* devPtr",
  ]),
  hipIpcOpenMemHandle: api("4.2", "Maps another process's allocation.", [
    "out void** devPtr", "hipIpcMemHandle_t handle", "unsigned flags",
  ]),
  hipIpcCloseMemHandle: api("4.2", "Unmaps another process's allocation.", ["void* devPtr"]),
};
