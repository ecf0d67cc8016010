void solve(Problem& p) {
  constexpr int width = Problem::width, height = Problem::height;
#pragma omp parallel for
  for (int y = 0; y < height; y++) {
    const float *in = p.in.device, *filter = p.filter.device;
    float* out = p.out.device + y * width;
    bool isBorder = y < 2 || y >= height - 2;
    for (int x = 0; x < (isBorder ? width / 2 : 2); x++) {
      out[x] = Problem::convolveAt(in, filter, x, y);
      out[width - 1 - x] = Problem::convolveAt(in, filter, width - 1 - x, y);
    }
    if (isBorder) continue;

    const float* corner = in + (y - 2) * width - 2;
#pragma omp simd
    for (int x = 2; x < width - 2; x++) {
      float sum = 0;
#pragma unroll
      for (int tap = 0; tap < 25; tap++) sum += filter[tap] * corner[tap / 5 * width + tap % 5 + x];
      out[x] = sum;
    }
  }
}
