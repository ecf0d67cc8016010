void solve(Problem& p) {
  constexpr int cols = Problem::cols;
#pragma omp parallel for
  for (int row = 0; row < Problem::rows; row++) {
    const float* x = p.in.device + row * cols;
    float* y = p.out.device + row * cols;
    // clang vectorises a maximum of floats only under fast-math, so each lane keeps its own.
    using Floats = float __attribute__((vector_size(32)));
    const Floats* vectors = reinterpret_cast<const Floats*>(x);
    Floats best = vectors[0];
    for (int i = 1; i < cols / 8; i++) best = vectors[i] > best ? vectors[i] : best;
    float largest = __builtin_reduce_max(best), sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < cols; i++) {
      y[i] = expf(x[i] - largest);
      sum += y[i];
    }
    float scale = 1.0f / sum;
#pragma omp simd
    for (int i = 0; i < cols; i++) y[i] *= scale;
  }
}
