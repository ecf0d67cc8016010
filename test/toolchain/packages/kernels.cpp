#include <hip/hip_runtime.h>

#include "setting.h"

__global__ void describe(int* result) { *result = SETTING * 100 + warpSize; }

int askDevice() {
  int* result;
  if (hipMallocManaged(&result, sizeof *result) != hipSuccess) return -1;
  describe<<<1, 1>>>(result);
  return hipDeviceSynchronize() == hipSuccess ? *result : -1;
}
