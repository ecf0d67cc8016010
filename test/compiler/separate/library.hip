#include "shared.h"

__device__ int scale = 3;
static __device__ int sameName = 20;
static __global__ void storeOwn(int* out) { *out = scaled(sameName); }

void launchLibraryKernels(int* out) {
  storeOwn<<<1, 1>>>(out);
  storeNumber<7><<<1, 1>>>(out + 1);
}
