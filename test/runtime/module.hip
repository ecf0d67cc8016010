// The device code that modules.hip loads by hand, and that lifecycle.hip opens as a library.
#include <hip/hip_runtime.h>

__device__ int step = 3;
__managed__ int total = 100;

extern "C" __global__ void advance(int* out) { *out = total += step; }

extern "C" int advanceOnce(int* out) {
  advance<<<1, 1>>>(out);
  return hipDeviceSynchronize();
}
