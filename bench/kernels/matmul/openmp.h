// Each piece of the result stays in registers while it is summed.
void solve(Problem& p) {
  constexpr int n = Problem::n, rows = 6, cols = 16;
  using Row = float __attribute__((vector_size(cols * sizeof(float))));
  const float *a = p.a.device, *b = p.b.device;
#pragma omp parallel for collapse(2) firstprivate(a, b)
  for (int col = 0; col < n; col += cols) {
    for (int row = 0; row < n; row += rows) {
      Row sums[rows] = {};
      for (int k = 0; k < n; k++) {
        Row fromB = *reinterpret_cast<const Row*>(b + k * n + col);
        for (int r = 0; r < rows; r++) sums[r] += a[(row + r) * n + k] * fromB;
      }
      for (int r = 0; r < rows; r++) *reinterpret_cast<Row*>(p.c.device + (row + r) * n + col) = sums[r];
    }
  }
}
