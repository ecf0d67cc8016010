// Nested loops in each thread, which find a point's nearest centre.
struct Problem {
  static constexpr int n = sized(200'000, 4'000'000), clusters = 32, dims = 12;
  // Small whole numbers keep the distances exact.
  Array<float> features = randomIntegers<float>(n * dims, 100), centers = randomIntegers<float>(clusters * dims, 100);
  Array<int> nearest = output<int>(n);

  void launch() {
    LAUNCH(kmeans, blocksFor(n, 256), 256, features.device, centers.device, nearest.device, n, clusters, dims);
  }

  void check() {
    for (int point = 0; point < n; point += sampleStride) {
      float distances[clusters] = {};
      int best = 0;
      for (int c = 0; c < clusters; c++) {
        const float* center = centers.host + c * dims;
        for (int d = 0; d < dims; d++) distances[c] += powf(features.host[d * n + point] - center[d], 2);
        if (distances[c] < distances[best]) best = c;
      }
      expect(point, nearest.host[point], best);
    }
  }
};
