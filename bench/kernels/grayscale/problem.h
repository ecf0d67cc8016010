// Interleaved bytes, in blocks of 32 x 8.
struct Problem {
  static constexpr int width = sized(4000, 12000), height = sized(3000, 9000), pixels = width * height;
  Array<unsigned char> rgb = randomIntegers<unsigned char>(3 * pixels, 256), gray = output<unsigned char>(pixels);

  void launch() {
    LAUNCH(grayscale, dim3(width / 32, height / 8), dim3(32, 8), gray.device, rgb.device, width, height);
  }

  void check() {
    for (int i = 0; i < pixels; i++) {
      const unsigned char* color = rgb.host + 3 * i;
      double dropped = 0.299 * color[0] + 0.587 * color[1] + 0.114 * color[2] - gray.host[i];
      expect(i, dropped, 0.5, 0.501);
    }
  }
};
