// A five-point stencil straight from global memory, in blocks of 16 x 16.
struct Problem {
  static constexpr int width = sized(3000, 9000), height = sized(3000, 9000);
  Array<float> now = randomFloats(width * height, 0, 1), next = output<float>(width * height);

  void launch() {
    LAUNCH(stencil_2d, dim3(blocksFor(width, 16), blocksFor(height, 16)), dim3(16, 16), next.device, now.device, width,
           height);
  }

  void check() {
    for (int y = 1; y < height - 1; y++) {
      for (int i = y * width + 1; i < (y + 1) * width - 1; i++) {
        const float* at = now.host + i;
        expect(i, next.host[i], 0.2 * (at[0] + at[-1] + at[1] + at[-width] + at[width]), 1e-6);
      }
    }
  }
};
