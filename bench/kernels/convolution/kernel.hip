#define TILE 16
#define RADIUS 2
#define SPAN (TILE + 2 * RADIUS)

__global__ void convolution(float* out, const float* in, const float* __restrict__ filter, int width, int height) {
  __shared__ float tile[SPAN][SPAN];
  int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
  for (int j = threadIdx.y; j < SPAN; j += TILE) {
    for (int i = threadIdx.x; i < SPAN; i += TILE) {
      int x = left + i - RADIUS, y = top + j - RADIUS;
      tile[j][i] = x >= 0 && x < width && y >= 0 && y < height ? in[y * width + x] : 0.0f;
    }
  }
  __syncthreads();

  int x = left + threadIdx.x, y = top + threadIdx.y;
  if (x < width && y < height) {
    float sum = 0;
    for (int j = 0; j <= 2 * RADIUS; j++) {
      for (int i = 0; i <= 2 * RADIUS; i++) {
        sum += filter[j * (2 * RADIUS + 1) + i] * tile[threadIdx.y + j][threadIdx.x + i];
      }
    }
    out[y * width + x] = sum;
  }
}
