__global__ void scatter_add(int* totals, const int* keys, const int* values, size_t n) {
  size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  if (i < n && values[i] > 0) atomicAdd(&totals[keys[i]], values[i]);
}
