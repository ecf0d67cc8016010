void solve(Problem& p) {
  constexpr int width = Problem::width;
#pragma omp parallel for
  for (int y = 1; y < Problem::height - 1; y++) {
    const float* now = p.now.device + y * width;
    float* next = p.next.device + y * width;
#pragma omp simd
    for (int x = 1; x < width - 1; x++) {
      next[x] = 0.2f * (now[x] + now[x - 1] + now[x + 1] + now[x - width] + now[x + width]);
    }
  }
}
