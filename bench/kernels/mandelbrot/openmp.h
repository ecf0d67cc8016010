// Compilers do not vectorise a loop with a divergent exit, so it is spelt out in vectors.
void solve(Problem& p) {
  constexpr int size = Problem::size, lanes = 16;
  using Floats = float __attribute__((vector_size(lanes * 4)));
  using Ints = int __attribute__((vector_size(lanes * 4)));
#pragma omp parallel for schedule(dynamic, 4)
  for (int py = 0; py < size; py++) {
    for (int px = 0; px < size; px += lanes) {
      Floats cx, x = {}, y = {};
      for (int lane = 0; lane < lanes; lane++) cx[lane] = (px + lane) * Problem::scale - 2.0f;
      float cy = py * Problem::scale - 1.5f;
      Ints counts = {}, inside = counts - 1;
      for (int step = 0; step < Problem::limit; step++) {
        inside &= x * x + y * y < 4.0f;
        if (__builtin_reduce_or(inside) == 0) break;
        counts -= inside;
        Floats nextX = x * x - y * y + cx;
        y = 2.0f * x * y + cy;
        x = nextX;
      }
      memcpy(p.steps.device + py * size + px, &counts, sizeof counts);
    }
  }
}
