// A grid-stride loop with size_t indices.
struct Problem {
  static constexpr size_t n = 25 << 20;
  Array<float> in = randomFloats(n, 0, 2), out = output<float>(n);

  void launch() { LAUNCH(vector_square, 512, 256, in.device, out.device, n); }

  void check() {
    for (size_t i = 0; i < n; i++) expect(i, out.host[i], in.host[i] * in.host[i]);
  }
};
