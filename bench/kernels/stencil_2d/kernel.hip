__global__ void stencil_2d(float* next, const float* now, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x > 0 && x < width - 1 && y > 0 && y < height - 1) {
    int i = y * width + x;
    next[i] = 0.2f * (now[i] + now[i - 1] + now[i + 1] + now[i - width] + now[i + width]);
  }
}
