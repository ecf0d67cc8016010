#include <hip/hip_runtime.h>

struct Scale {
  int by;
};
__device__ int bias = 1000;

__device__ int scaled(int value, Scale scale) {
  int product = value * scale.by;
  return product + bias;  // In the callee.
}

__global__ void reverse(int* out, Scale scale) {
  __shared__ int tile[4];
  extern __shared__ float halves[];
  int mirror = 3 - threadIdx.x;
  tile[threadIdx.x] = 10 * blockIdx.x + threadIdx.x;
  halves[threadIdx.x] = threadIdx.x * 0.5f;
  __syncthreads();
  out[blockIdx.x * 4 + threadIdx.x] = scaled(tile[mirror], scale);  // After the barrier.
}

__global__ void keepBusy(int* out) {
  for (int i = 0; i < 50'000'000; i++) *out ^= i;
}

int main(int argc, char** argv) {
  const char* mode = argc > 1 ? argv[1] : "";
  int* out;
  if (hipMallocManaged(&out, 8 * sizeof(int))) return 1;
  if (strcmp(mode, "busy") == 0) keepBusy<<<1, 1>>>(out);
  reverse<<<2, 4, 4 * sizeof(float)>>>(out, Scale{2});
  if (hipDeviceSynchronize()) return 1;
  int* copy = new int[8];
  memcpy(copy, out, 8 * sizeof(int));
  printf("%d\n", copy[strcmp(mode, "overflow") == 0 ? 8 : 4]);
  delete[] copy;
}
