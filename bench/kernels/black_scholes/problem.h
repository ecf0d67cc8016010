// Transcendental math, with an early return and an unsigned index.
struct Problem {
  static constexpr unsigned n = sized(2'000'003, 40'000'003);
  static constexpr float rate = 0.02f, volatility = 0.3f;
  Array<float> spot = randomFloats(n, 5, 30), strike = randomFloats(n, 1, 100), years = randomFloats(n, 0.25f, 10);
  Array<float> call = output<float>(n), put = output<float>(n);

  void launch() {
    LAUNCH(black_scholes, blocksFor(n, 128), 128, call.device, put.device, spot.device, strike.device, years.device,
           rate, volatility, n);
  }

  void check() {
    for (unsigned i = 0; i < n; i += sampleStride) {
      double s = spot.host[i], x = strike.host[i], t = years.host[i], spread = volatility * sqrt(t);
      double d1 = (log(s / x) + rate * t) / spread + spread / 2, discounted = x * exp(-rate * t);
      double price = (s * erfc(-d1 * M_SQRT1_2) - discounted * erfc((spread - d1) * M_SQRT1_2)) / 2;
      expect(i, call.host[i], price, 1e-4);
      expect(i, put.host[i], price - s + discounted, 1e-4);
    }
  }
};
