__global__ void damped_wave(float* height, const float* distance, float time, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
    float r = distance[i];
    height[i] = expf(-0.1f * r) * sinf(3.0f * r - time) + 0.25f * cosf(r + time);
  }
}
