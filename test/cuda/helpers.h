#pragma once
#include <hip/hip_runtime.h>

#include "cases.h"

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

inline bool onNvidia() {
  hipDeviceProp_t properties;
  HIP_OK(hipGetDeviceProperties(&properties, 0));
  return std::strstr(properties.name, "NVIDIA") || std::strstr(properties.name, "Tesla");
}
