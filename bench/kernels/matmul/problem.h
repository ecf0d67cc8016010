// A matrix product through 16 x 16 tiles in shared memory.
struct Problem {
  static constexpr int n = sized(576, 2048);
  Array<float> a = randomFloats(n * n, -1, 1), b = randomFloats(n * n, -1, 1), c = output<float>(n * n);

  void launch() { LAUNCH(matmul, dim3(n / 16, n / 16), dim3(16, 16), a.device, b.device, c.device, n); }

  void check() {
    for (int row = 0; row < n; row += sampleStride) {
      double sums[n] = {};
      for (int k = 0; k < n; k++) {
        for (int col = 0; col < n; col++) sums[col] += double(a.host[row * n + k]) * b.host[k * n + col];
      }
      for (int col = 0; col < n; col++) expect(row * n + col, c.host[row * n + col], sums[col], 1e-4);
    }
  }
};
