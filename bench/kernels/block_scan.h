// The problem of both scan kernels: an inclusive prefix sum within each block of 256.
struct BlockScan {
  static constexpr int n = sized(6 << 20, 96 << 20), blocks = n / 256;
  Array<int> in = randomIntegers<int>(n, 100), out = output<int>(n);

  void check() {
    for (int i = 0, sum = 0; i < n; i++) {
      sum = (i % 256 == 0 ? 0 : sum) + in.host[i];
      expect(i, out.host[i], sum);
    }
  }
};
