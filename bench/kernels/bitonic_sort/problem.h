// A sorting network in shared memory, which sorts each block's 256 keys.
struct Problem {
  static constexpr int blocks = sized(2048, 65536), n = blocks * 256;
  Array<int> in = randomIntegers<int>(n, 1 << 30), out = output<int>(n);

  void launch() { LAUNCH(bitonic_sort, blocks, 256, in.device, out.device); }

  void check() {
    for (int start = 0; start < n; start += 256 * sampleStride) {
      const int* keys = in.host + start;
      for (int i = 0; i < 256; i++) {
        int smaller = 0;
        for (int j = 0; j < 256; j++) smaller += keys[j] < keys[i] || (keys[j] == keys[i] && j < i);
        expect(start + smaller, out.host[start + smaller], keys[i]);
      }
    }
  }
};
