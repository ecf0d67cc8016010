// Runs one thread's code both as a kernel and in a loop on the host, and compares what they write.
#pragma once
#include <hip/hip_runtime.h>

#include <vector>

#include "cases.h"

template <typename T>
T* managed(size_t count, T (*valueAt)(size_t) = [](size_t) { return T{}; }) {
  T* values;
  HIP_OK(hipMallocManaged(&values, count * sizeof(T)));
  for (size_t i = 0; i < count; i++) values[i] = valueAt(i);
  return values;
}

inline int scrambled(size_t i) { return static_cast<int>((i * 2654435761u >> 7) % 1000); }

template <typename Body>
__global__ void forEachIndex(Body body, const int* __restrict__ in, int* out, int n) {
  body(blockIdx.x * blockDim.x + threadIdx.x, in, out, n);
}

// `body(i, in, out, n)` must check its own bounds. The arrays have room for 4 × n values.
template <typename Body>
void compareWithHost(int n, Body body) {
  const int* in = managed<int>(4 * n, scrambled);
  for (unsigned block : {256, 100, 8, 3}) {
    int* out = managed<int>(4 * n);
    std::vector<int> expected(4 * n);
    const unsigned blocks = (n + block - 1) / block;
    for (unsigned i = 0; i < blocks * block; i++) body(i, in, expected.data(), n);
    forEachIndex<<<blocks, block>>>(body, in, out, n);
    HIP_OK(hipDeviceSynchronize());
    for (int i = 0; i < 4 * n; i++) CHECK_EQ(out[i], expected[i]);
  }
}
