// Prints what the environment made of the devices.
#include <hip/hip_runtime.h>

#include <cstdio>

__global__ void reportWave(int* wave) {
  for (long long start = clock64(); clock64() - start < 100000;) {
  }
  *wave = warpSize;
}

int main() {
  int count = -1;
  hipError_t error = hipGetDeviceCount(&count);
  printf("%s %d", hipGetErrorName(error), count);
  for (int device = 0; device < count; device++) {
    hipDeviceProp_t properties;
    (void)hipGetDeviceProperties(&properties, device);
    printf(" bus%d:%s:%d", properties.pciBusID, properties.gcnArchName, properties.warpSize);
  }
  int* wave;
  if (hipHostMalloc(&wave, sizeof *wave) != hipSuccess) return 0;
  *wave = 0;
  reportWave<<<1, 1>>>(wave);
  if (!getenv("HIP_LAUNCH_BLOCKING")) (void)hipDeviceSynchronize();
  printf(" wave%d", *wave);
  (void)hipStreamCreate(nullptr);
}
