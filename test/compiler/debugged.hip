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

int main(int argc, char**) {
  int* out;
  if (hipMallocManaged(&out, 8 * sizeof(int))) return 1;
  reverse<<<2, 4, 4 * sizeof(float)>>>(out, Scale{2});
  if (hipDeviceSynchronize()) return 1;
  int* copy = new int[8];
  memcpy(copy, out, 8 * sizeof(int));
  printf("%d\n", copy[argc == 1 ? 4 : 8]);
  delete[] copy;
}
