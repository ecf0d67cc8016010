void solve(Problem& p) {
  const float *a = p.a.device, *b = p.b.device;
  float sum = 0;
#pragma omp parallel for simd reduction(+ : sum) firstprivate(a, b)
  for (size_t i = 0; i < Problem::n; i++) sum += a[i] * b[i];
  *p.result.device = sum;
}
