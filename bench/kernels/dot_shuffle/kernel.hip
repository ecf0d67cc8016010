__device__ inline float warpSum(float value) {
  for (int offset = warpSize / 2; offset > 0; offset /= 2) value += __shfl_down(value, offset);
  return value;
}

__global__ void dot_shuffle(const float* a, const float* b, float* result, unsigned n) {
  __shared__ float warpSums[32];
  float sum = 0;
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) sum += a[i] * b[i];

  int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
  sum = warpSum(sum);
  if (lane == 0) warpSums[warp] = sum;
  __syncthreads();

  if (warp == 0) {
    sum = warpSum(threadIdx.x < blockDim.x / warpSize ? warpSums[lane] : 0.0f);
    if (lane == 0) atomicAdd(result, sum);
  }
}
