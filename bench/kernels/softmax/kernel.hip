__global__ void softmax(float* out, const float* in, int cols) {
  __shared__ float scratch[128];
  int tid = threadIdx.x;
  const float* x = in + size_t(blockIdx.x) * cols;
  float* y = out + size_t(blockIdx.x) * cols;

  float largest = -INFINITY;
  for (int i = tid; i < cols; i += blockDim.x) largest = fmaxf(largest, x[i]);
  scratch[tid] = largest;
  __syncthreads();
  for (int s = blockDim.x / 2; s > 0; s >>= 1) {
    if (tid < s) scratch[tid] = fmaxf(scratch[tid], scratch[tid + s]);
    __syncthreads();
  }
  largest = scratch[0];
  __syncthreads();

  float sum = 0;
  for (int i = tid; i < cols; i += blockDim.x) {
    y[i] = expf(x[i] - largest);
    sum += y[i];
  }
  scratch[tid] = sum;
  __syncthreads();
  for (int s = blockDim.x / 2; s > 0; s >>= 1) {
    if (tid < s) scratch[tid] += scratch[tid + s];
    __syncthreads();
  }

  float scale = 1.0f / scratch[0];
  for (int i = tid; i < cols; i += blockDim.x) y[i] *= scale;
}
