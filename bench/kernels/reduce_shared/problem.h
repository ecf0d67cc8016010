// A tree reduction through shared memory, to one sum for each block.
struct Problem {
  static constexpr unsigned n = sized(12 << 20, 96 << 20), blocks = n / 256;
  Array<float> in = randomFloats(n, 0, 1), partial = output<float>(blocks);

  void launch() { LAUNCH(reduce_shared, blocks, 256, in.device, partial.device, n); }

  void check() {
    for (unsigned block = 0; block < blocks; block++) {
      double sum = 0;
      for (int i = 0; i < 256; i++) sum += in.host[block * 256 + i];
      expect(block, partial.host[block], sum, 1e-5);
    }
  }
};
