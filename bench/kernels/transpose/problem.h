// A transpose through shared memory, in blocks of 32 x 8.
struct Problem {
  static constexpr int width = sized(2400, 9600), height = sized(2080, 8320);
  Array<float> in = randomFloats(width * height, 0, 1), out = output<float>(width * height);

  void launch() { LAUNCH(transpose, dim3(width / 32, height / 32), dim3(32, 8), out.device, in.device, width, height); }

  void check() {
    for (int i = 0; i < width * height; i += sampleStride) {
      expect(i, out.host[i], in.host[i % height * width + i / height]);
    }
  }
};
