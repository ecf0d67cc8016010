// Trigonometry in a grid-stride loop with an int index.
struct Problem {
  static constexpr int n = 2'000'000;
  static constexpr float time = 1.25f;
  Array<float> distance = randomFloats(n, 0, 20), height = output<float>(n);

  void launch() { LAUNCH(damped_wave, 120, 256, height.device, distance.device, time, n); }

  void check() {
    for (int i = 0; i < n; i++) {
      double r = distance.host[i];
      expect(i, height.host[i], exp(-0.1 * r) * sin(3 * r - time) + 0.25 * cos(r + time), 1e-5);
    }
  }
};
