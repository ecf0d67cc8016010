// A sparse matrix in CSR form times a vector. Most rows are short, and one in 32 is long.
struct Problem {
  static constexpr int rows = sized(250'000, 2'500'000);
  int entries = 0;
  Array<int> rowStart = input(rows + 1, [this](size_t row) {
    return row == 0 ? 0 : entries += 1 + randomBits() % (randomBits() % 32 == 0 ? 300 : 24);
  });
  Array<int> columns = randomIntegers<int>(entries, rows);
  Array<float> values = randomFloats(entries, -1, 1), x = randomFloats(rows, -1, 1), y = output<float>(rows);

  void launch() {
    LAUNCH(spmv, blocksFor(rows, 256), 256, rows, rowStart.device, columns.device, values.device, x.device, y.device);
  }

  void check() {
    for (int row = 0; row < rows; row++) {
      double sum = 0;
      for (int j = rowStart.host[row]; j < rowStart.host[row + 1]; j++) sum += values.host[j] * x.host[columns.host[j]];
      expect(row, y.host[row], sum, 1e-4);
    }
  }
};
