void solve(Problem& p) {
  constexpr int width = Problem::width, height = Problem::height, tile = 16;
  const float* in = p.in.device;
  float* out = p.out.device;
#pragma omp parallel for collapse(2) firstprivate(in, out)
  for (int left = 0; left < width; left += tile) {
    for (int top = 0; top < height; top += tile) {
      for (int x = left; x < left + tile; x++) {
#pragma omp simd
        for (int y = 0; y < tile; y++) out[x * height + top + y] = in[(top + y) * width + x];
      }
    }
  }
}
