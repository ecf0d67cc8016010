// The program that `rosehip doctor` builds and runs. It needs every tool, OCML included.
#include <hip/hip_runtime.h>

__global__ void selfPower(float* value) { *value = powf(*value, *value); }

int main() {
  float* value;
  if (hipMallocManaged(&value, sizeof *value) != hipSuccess) return 1;
  *value = 2;
  hipLaunchKernelGGL(selfPower, 1, 1, 0, 0, value);
  return hipDeviceSynchronize() == hipSuccess && *value > 3.99f && *value < 4.01f ? 0 : 1;
}
