#pragma once
#include <hip/hip_runtime.h>

#include "on_nvidia.h"

// Zeroed memory that both the host and kernels can use.
template <typename T>
T* managed(size_t count = 1) {
  void* memory = nullptr;
  HIP_OK(hipMallocManaged(&memory, count * sizeof(T)));
  std::memset(memory, 0, count * sizeof(T));
  return static_cast<T*>(memory);
}

inline void finish() {
  HIP_OK(hipGetLastError());
  HIP_OK(hipDeviceSynchronize());
}
