__device__ inline int warpScan(int value, int lane) {
  for (int offset = 1; offset < warpSize; offset *= 2) {
    int earlier = __shfl_up(value, offset);
    if (lane >= offset) value += earlier;
  }
  return value;
}

__global__ void scan_shuffle(const int* in, int* out, int n) {
  __shared__ int totals[32];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;

  int value = warpScan(i < n ? in[i] : 0, lane);
  if (lane == warpSize - 1) totals[warp] = value;
  __syncthreads();

  if (warp == 0) {
    int warps = blockDim.x / warpSize;
    int total = warpScan(lane < warps ? totals[lane] : 0, lane);
    if (lane < warps) totals[lane] = total;
  }
  __syncthreads();

  if (warp > 0) value += totals[warp - 1];
  if (i < n) out[i] = value;
}
