__global__ void mandelbrot(int* steps, int width, int height, float scale, int limit) {
  int px = blockIdx.x * blockDim.x + threadIdx.x;
  int py = blockIdx.y * blockDim.y + threadIdx.y;
  if (px >= width || py >= height) return;

  float cx = px * scale - 2.0f, cy = py * scale - 1.5f;
  float x = 0, y = 0;
  int count = 0;
  while (count < limit && x * x + y * y < 4.0f) {
    float nextX = x * x - y * y + cx;
    y = 2.0f * x * y + cy;
    x = nextX;
    count++;
  }
  steps[py * width + px] = count;
}
