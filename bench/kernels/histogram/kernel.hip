#define BINS 256

__global__ void histogram(const unsigned char* data, unsigned* counts, int n) {
  __shared__ unsigned bins[BINS];
  for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) bins[bin] = 0;
  __syncthreads();

  int stride = blockDim.x * gridDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) atomicAdd(&bins[data[i]], 1u);
  __syncthreads();

  for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) atomicAdd(&counts[bin], bins[bin]);
}
