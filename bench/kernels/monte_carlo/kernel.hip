__device__ inline double nextUniform(unsigned& state) {
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return (state >> 8) / 16777216.0;
}

__global__ void monte_carlo(const unsigned* seeds, int* hits, int samples) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned state = seeds[i];
  int inside = 0;
  for (int s = 0; s < samples; s++) {
    double x = nextUniform(state);
    double y = nextUniform(state);
    if (x * x + y * y <= 1.0) inside++;
  }
  hits[i] = inside;
}
