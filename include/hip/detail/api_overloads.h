// C++ overloads of the host API, which take typed pointers, variables and kernels without casts.
#pragma once

#ifndef __HIP_DISABLE_CPP_FUNCTIONS__
template <typename T>
inline hipError_t hipMalloc(T** ptr, size_t size) {
  return hipMalloc((void**)ptr, size);
}

template <typename T>
inline hipError_t hipMallocPitch(T** ptr, size_t* pitch, size_t width, size_t height) {
  return hipMallocPitch((void**)ptr, pitch, width, height);
}

template <typename T>
inline hipError_t hipMallocManaged(T** ptr, size_t size, unsigned flags = hipMemAttachGlobal) {
  return hipMallocManaged((void**)ptr, size, flags);
}

template <typename T>
inline hipError_t hipHostMalloc(T** ptr, size_t size, unsigned flags = hipHostMallocDefault) {
  return hipHostMalloc((void**)ptr, size, flags);
}

template <typename T>
inline hipError_t hipHostAlloc(T** ptr, size_t size, unsigned flags = hipHostAllocDefault) {
  return hipHostAlloc((void**)ptr, size, flags);
}

template <typename T>
inline hipError_t hipExtHostAlloc(T** ptr, size_t size, unsigned flags = hipHostAllocDefault) {
  return hipExtHostAlloc((void**)ptr, size, flags);
}
#endif

template <typename T>
inline hipError_t hipMallocAsync(T** ptr, size_t size, hipStream_t stream) {
  return hipMallocAsync((void**)ptr, size, stream);
}

template <typename T>
inline hipError_t hipMallocFromPoolAsync(T** ptr, size_t size, hipMemPool_t pool, hipStream_t stream) {
  return hipMallocFromPoolAsync((void**)ptr, size, pool, stream);
}

template <typename T>
inline hipError_t hipMallocAsync(T** ptr, size_t size, hipMemPool_t pool, hipStream_t stream) {
  return hipMallocFromPoolAsync(ptr, size, pool, stream);
}

// Not a template, so that a null pointer constant finds it.
inline hipError_t hipMallocAsync(void** ptr, size_t size, hipMemPool_t pool, hipStream_t stream) {
  return hipMallocFromPoolAsync(ptr, size, pool, stream);
}

template <typename T>
inline hipError_t hipGetSymbolAddress(void** address, const T& symbol) {
  return hipGetSymbolAddress(address, (const void*)&symbol);
}

template <typename T>
inline hipError_t hipGetSymbolSize(size_t* size, const T& symbol) {
  return hipGetSymbolSize(size, (const void*)&symbol);
}

template <typename T>
inline hipError_t hipMemcpyToSymbol(const T& symbol, const void* src, size_t size, size_t offset = 0,
                                    hipMemcpyKind kind = hipMemcpyHostToDevice) {
  return hipMemcpyToSymbol((const void*)&symbol, src, size, offset, kind);
}

template <typename T>
inline hipError_t hipMemcpyToSymbolAsync(const T& symbol, const void* src, size_t size, size_t offset,
                                         hipMemcpyKind kind, hipStream_t stream = nullptr) {
  return hipMemcpyToSymbolAsync((const void*)&symbol, src, size, offset, kind, stream);
}

template <typename T>
inline hipError_t hipMemcpyFromSymbol(void* dst, const T& symbol, size_t size, size_t offset = 0,
                                      hipMemcpyKind kind = hipMemcpyDeviceToHost) {
  return hipMemcpyFromSymbol(dst, (const void*)&symbol, size, offset, kind);
}

template <typename T>
inline hipError_t hipMemcpyFromSymbolAsync(void* dst, const T& symbol, size_t size, size_t offset, hipMemcpyKind kind,
                                           hipStream_t stream = nullptr) {
  return hipMemcpyFromSymbolAsync(dst, (const void*)&symbol, size, offset, kind, stream);
}

template <typename Kernel>
inline hipError_t hipLaunchCooperativeKernel(Kernel kernel, dim3 grid, dim3 block, void** args, unsigned sharedBytes,
                                             hipStream_t stream) {
  return hipLaunchCooperativeKernel((const void*)kernel, grid, block, args, sharedBytes, stream);
}

template <typename Kernel>
inline hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel kernel, int blockSize,
                                                               size_t sharedBytes) {
  return hipOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)kernel, blockSize, sharedBytes);
}

template <typename Kernel>
inline hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, Kernel kernel, int blockSize,
                                                                        size_t sharedBytes, unsigned flags) {
  return hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void*)kernel, blockSize, sharedBytes,
                                                               flags);
}

template <typename Kernel>
inline hipError_t hipOccupancyMaxPotentialBlockSize(int* gridSize, int* blockSize, Kernel kernel,
                                                    size_t sharedBytes = 0, int blockSizeLimit = 0) {
  return hipOccupancyMaxPotentialBlockSize(gridSize, blockSize, (const void*)kernel, sharedBytes, blockSizeLimit);
}

template <typename Kernel>
inline hipError_t hipOccupancyMaxPotentialBlockSizeWithFlags(int* gridSize, int* blockSize, Kernel kernel,
                                                             size_t sharedBytes = 0, int blockSizeLimit = 0,
                                                             unsigned /*flags*/ = 0) {
  return hipOccupancyMaxPotentialBlockSize(gridSize, blockSize, kernel, sharedBytes, blockSizeLimit);
}

// Finds the largest block size that keeps the most threads resident, where shared memory depends on that size.
template <typename SharedBytesOf, typename Kernel>
inline hipError_t hipOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int* gridSize, int* blockSize, Kernel kernel,
                                                                         SharedBytesOf sharedBytesOf,
                                                                         int blockSizeLimit = 0, unsigned flags = 0) {
  const void* function = (const void*)kernel;
  if (!gridSize || !blockSize || !function) return hipErrorInvalidValue;

  int device;
  hipDeviceProp_t properties;
  hipFuncAttributes attributes;
  hipError_t error = hipGetDevice(&device);
  if (error == hipSuccess) error = hipGetDeviceProperties(&properties, device);
  if (error == hipSuccess) error = hipFuncGetAttributes(&attributes, function);
  if (error != hipSuccess) return error;

  const bool isLimited = blockSizeLimit != 0 && blockSizeLimit < attributes.maxThreadsPerBlock;
  const int warp = properties.warpSize;
  int bestSize = 0, bestBlocks = 0;
  const int largest = isLimited ? blockSizeLimit : attributes.maxThreadsPerBlock;
  for (int size = largest; size > 0; size = (size - 1) / warp * warp) {
    int blocks;
    error = hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, function, size, sharedBytesOf(size), flags);
    if (error != hipSuccess) return error;
    if (blocks * size <= bestBlocks * bestSize) continue;
    bestSize = size;
    bestBlocks = blocks;
  }
  *gridSize = bestBlocks * properties.multiProcessorCount;
  *blockSize = bestSize;
  return hipSuccess;
}

template <typename SharedBytesOf, typename Kernel>
inline hipError_t hipOccupancyMaxPotentialBlockSizeVariableSMem(int* gridSize, int* blockSize, Kernel kernel,
                                                                SharedBytesOf sharedBytesOf, int blockSizeLimit = 0) {
  return hipOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(gridSize, blockSize, kernel, sharedBytesOf,
                                                                blockSizeLimit);
}
