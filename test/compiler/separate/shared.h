#pragma once
#include <hip/hip_runtime.h>

extern __device__ int scale;
__device__ int scaled(int x);
template <int N> __global__ void storeNumber(int* out) { *out = N; }
void launchLibraryKernels(int* out);
