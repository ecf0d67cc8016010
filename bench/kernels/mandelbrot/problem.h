// A loop that lanes leave at different times.
struct Problem {
  static constexpr int size = sized(1024, 4096), limit = 200;
  static constexpr float scale = 3.0f / size;
  Array<int> steps = output<int>(size * size);

  void launch() {
    LAUNCH(mandelbrot, dim3(size / 16, size / 16), dim3(16, 16), steps.device, size, size, scale, limit);
  }

  void check() {
    int different = 0;
    for (int i = 0; i < size * size; i += sampleStride) {
      double cx = i % size * scale - 2.0, cy = i / size * scale - 1.5, x = 0, y = 0;
      int count = 0;
      for (; count < limit && x * x + y * y < 4; count++) {
        double nextX = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = nextX;
      }
      different += steps.host[i] != count;
    }
    // On the set's edge, rounding changes the count.
    expect(0, double(different) * sampleStride / (size * size), 0, 0.003);
  }
};
