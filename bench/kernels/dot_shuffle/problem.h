// A grid-stride sum with an unsigned index, then a reduction through shuffles and an atomic.
struct Problem {
  static constexpr unsigned n = sized(10'000'000, 100'000'000);
  Array<float> a = randomFloats(n, 0, 1), b = randomFloats(n, 0, 1), result = zeroedEachRun<float>(1);

  void launch() { LAUNCH(dot_shuffle, 1024, 256, a.device, b.device, result.device, n); }

  void check() {
    double sum = 0;
    for (unsigned i = 0; i < n; i++) sum += double(a.host[i]) * b.host[i];
    expect(0, result.host[0], sum, 2e-4);
  }
};
