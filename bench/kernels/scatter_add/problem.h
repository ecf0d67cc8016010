// Atomics on global memory, at random places in a table too large to copy for each thread.
struct Problem {
  static constexpr size_t n = sized(1'500'000, 48'000'000), slots = 1 << 20;
  Array<int> keys = randomIntegers<int>(n, slots), values = randomIntegers<int>(n, 10);
  Array<int> totals = zeroedEachRun<int>(slots);

  void launch() { LAUNCH(scatter_add, blocksFor(n, 256), 256, totals.device, keys.device, values.device, n); }

  void check() {
    for (size_t i = 0; i < n; i++) totals.host[keys.host[i]] -= values.host[i];
    for (size_t slot = 0; slot < slots; slot++) expect(slot, totals.host[slot], 0);
  }
};
