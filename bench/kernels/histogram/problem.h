// Atomics on shared memory.
struct Problem {
  static constexpr int n = sized(12'000'000, 240'000'000);
  Array<unsigned char> data = randomIntegers<unsigned char>(n, 256);
  Array<unsigned> counts = zeroedEachRun<unsigned>(256);

  void launch() { LAUNCH(histogram, sized(240, 1056), 256, data.device, counts.device, n); }

  void check() {
    unsigned expected[256] = {};
    for (int i = 0; i < n; i++) expected[data.host[i]]++;
    for (int bin = 0; bin < 256; bin++) expect(bin, counts.host[bin], expected[bin]);
  }
};
