#pragma once
#include <hip/hip_runtime.h>

#include <vector>

#include "cases.h"

constexpr int kCount = 1024, kBlock = 256, kBlocks = kCount / kBlock;

// Filled with 1, 2, 3 and so on.
template <class T = int>
T* deviceArray(int count = kCount) {
  std::vector<T> values(count);
  for (int i = 0; i < count; i++) values[i] = T(i + 1);
  T* array;
  HIP_OK(hipMalloc(&array, count * sizeof(T)));
  HIP_OK(hipMemcpy(array, values.data(), count * sizeof(T), hipMemcpyHostToDevice));
  return array;
}

template <class T = int>
T* unwritten(int count = kCount) {
  T* array;
  HIP_OK(hipMalloc(&array, count * sizeof(T)));
  return array;
}

inline int* pinnedArray() {
  int* array;
  HIP_OK(hipHostMalloc(&array, kCount * sizeof(int)));
  for (int i = 0; i < kCount; i++) array[i] = 0;
  return array;
}

inline hipStream_t newStream(unsigned flags = hipStreamNonBlocking) {
  hipStream_t stream;
  HIP_OK(hipStreamCreateWithFlags(&stream, flags));
  return stream;
}

inline hipEvent_t recorded(hipStream_t stream) {
  hipEvent_t event;
  HIP_OK(hipEventCreate(&event));
  HIP_OK(hipEventRecord(event, stream));
  return event;
}

inline void finish() { HIP_OK(hipDeviceSynchronize()); }

__device__ inline int globalId() { return blockIdx.x * blockDim.x + threadIdx.x; }

inline void use(int value) { asm volatile("" : : "r"(value)); }
