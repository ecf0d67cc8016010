// A block for each row: block-stride loops and two reductions.
struct Problem {
  static constexpr int rows = sized(4096, 81920), cols = 1000;
  Array<float> in = randomFloats(rows * cols, -4, 4), out = output<float>(rows * cols);

  void launch() { LAUNCH(softmax, rows, 128, out.device, in.device, cols); }

  void check() {
    for (int start = 0; start < rows * cols; start += cols * sampleStride) {
      double sum = 0;
      for (int i = start; i < start + cols; i++) sum += expf(in.host[i]);
      for (int i = start; i < start + cols; i++) expect(i, out.host[i] * sum / expf(in.host[i]), 1, 1e-5);
    }
  }
};
