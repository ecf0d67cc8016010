template <typename T>
__global__ void vector_square(const T* input, T* result, size_t n) {
  size_t offset = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  size_t stride = size_t(blockDim.x) * gridDim.x;
  for (size_t i = offset; i < n; i += stride) {
    result[i] = input[i] * input[i];
  }
}
