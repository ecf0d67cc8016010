// An element-wise kernel with a bounds check and an int index.
struct Problem {
  static constexpr int n = sized(10'000'019, 64'000'019);
  static constexpr float a = 1.5f;
  Array<float> x = randomFloats(n, -1, 1), y = randomFloats(n, -1, 1), z = output<float>(n);

  void launch() { LAUNCH(saxpy, blocksFor(n, 256), 256, n, a, x.device, y.device, z.device); }

  void check() {
    for (int i = 0; i < n; i++) expect(i, z.host[i], a * x.host[i] + y.host[i], 1e-6);
  }
};
