// Runs kernels and lambdas, and hands their results to the host.
#pragma once
#include <hip/hip_runtime.h>

#include "cases.h"

template <typename T> T* managed(size_t count = 1) {
  T* memory;
  HIP_OK(hipMallocManaged(&memory, count * sizeof(T)));
  memset(static_cast<void*>(memory), 0, count * sizeof(T));
  return memory;
}

inline void finish() {
  HIP_OK(hipGetLastError());
  HIP_OK(hipDeviceSynchronize());
}

template <typename T, typename Function> __global__ void storeResults(T* results, Function function) {
  results[threadIdx.x] = function(threadIdx.x);
}

// What `function` gives in each thread of one block.
template <typename T, typename Function> T* perThread(int threads, Function function) {
  T* results = managed<T>(threads);
  storeResults<<<1, threads>>>(results, function);
  finish();
  return results;
}
