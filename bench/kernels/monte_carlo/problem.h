// Integer and double arithmetic in a loop of each thread, with no memory traffic.
struct Problem {
  static constexpr int threads = sized(65536, 1 << 21), samples = 256;
  Array<unsigned> seeds = input(threads, [](size_t) { return randomBits() | 1; });
  Array<int> hits = output<int>(threads);

  void launch() { LAUNCH(monte_carlo, threads / 256, 256, seeds.device, hits.device, samples); }

  // Draws two numbers of 24 bits, whose squares a double holds exactly.
  static bool nextHits(unsigned& state) {
    double squares = 0;
    for (int axis = 0; axis < 2; axis++) {
      state ^= state << 13;
      state ^= state >> 17;
      state ^= state << 5;
      double along = int(state >> 8) * 0x1p-24;
      squares += along * along;
    }
    return squares <= 1.0;
  }

  void check() {
    for (int i = 0; i < threads; i += sampleStride) {
      unsigned state = seeds.host[i];
      int inside = 0;
      for (int s = 0; s < samples; s++) inside += nextHits(state);
      expect(i, hits.host[i], inside);
    }
  }
};
