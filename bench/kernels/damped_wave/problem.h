// Trigonometry in a grid-stride loop with an int index.
struct Problem {
  static constexpr int n = sized(2'000'000, 80'000'000);
  static constexpr float time = 1.25f;
  Array<float> distance = randomFloats(n, 0, 20), height = output<float>(n);

  void launch() { LAUNCH(damped_wave, sized(120, 2112), 256, height.device, distance.device, time, n); }

  void check() {
    for (int i = 0; i < n; i += sampleStride) {
      double r = distance.host[i];
      expect(i, height.host[i], exp(-0.1 * r) * sin(3 * r - time) + 0.25 * cos(r + time), 1e-5);
    }
  }
};
