void solve(Problem& p) {
  constexpr int n = Problem::n, dims = Problem::dims, lanes = 32;
  using Floats = float __attribute__((vector_size(lanes * 4), aligned(4)));
  using Ints = int __attribute__((vector_size(lanes * 4)));
#pragma omp parallel for
  for (int point = 0; point < n; point += lanes) {
    const float *features = p.features.device + point, *centers = p.centers.device;
    Floats bestDistance = Floats{} + INFINITY;
    Ints best = {};
    for (int c = 0; c < Problem::clusters; c++) {
      Floats distance = {};
      for (int d = 0; d < dims; d++) {
        Floats difference = *reinterpret_cast<const Floats*>(features + d * n) - centers[c * dims + d];
        distance += difference * difference;
      }
      best = distance < bestDistance ? c : best;
      bestDistance = distance < bestDistance ? distance : bestDistance;
    }
    memcpy(p.nearest.device + point, &best, sizeof best);
  }
}
