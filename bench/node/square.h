// The kernel that the Node API and C++ both run, to compare them.
#include <hip/hip_runtime.h>

__global__ void square(float* out, const float* in, unsigned count) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = in[i] * in[i];
}
