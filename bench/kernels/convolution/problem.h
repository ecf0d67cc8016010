// A 5 x 5 convolution through 16 x 16 tiles with a halo.
struct Problem {
  static constexpr int width = sized(1920, 7680), height = sized(1800, 7200);
  Array<float> in = randomFloats(width * height, 0, 1), filter = randomFloats(25, -1, 1);
  Array<float> out = output<float>(width * height);

  void launch() {
    LAUNCH(convolution, dim3(blocksFor(width, 16), blocksFor(height, 16)), dim3(16, 16), out.device, in.device,
           filter.device, width, height);
  }

  static float convolveAt(const float* image, const float* weights, int x, int y) {
    float sum = 0;
    for (int j = y - 2; j <= y + 2; j++) {
      for (int i = x - 2; i <= x + 2; i++, weights++) {
        if (i >= 0 && i < width && j >= 0 && j < height) sum += *weights * image[j * width + i];
      }
    }
    return sum;
  }

  void check() {
    for (int i = 0; i < width * height; i += sampleStride) {
      expect(i, out.host[i], convolveAt(in.host, filter.host, i % width, i / width), 1e-5);
    }
  }
};
