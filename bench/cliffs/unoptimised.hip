// Built with -O0 -g, as CMake's Debug builds are.
#include "compare.h"

__global__ void sumBlocks(const float* in, float* sums) {
  __shared__ float part[256];
  part[threadIdx.x] = in[blockIdx.x * 256 + threadIdx.x];
  for (unsigned half = 128; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) part[threadIdx.x] += part[threadIdx.x + half];
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = part[0];
}

int main() {
  constexpr int n = 1 << 17;
  float *in = zeroed<float>(n), *sums = zeroed<float>(n / 256);
  const auto sum = [=] { sumBlocks<<<n / 256, 256>>>(in, sums); };
  // Long enough to get vector code, whether or not the cache has it.
  for (double spent = 0; spent < 1000;) spent += millisecondsOf(sum);
  compare("A block's reduction at -O0 (a host loop)", sum, [=] {
    for (int i = 0; i < n; i++) sums[i / 256] += in[i];
  });
}
