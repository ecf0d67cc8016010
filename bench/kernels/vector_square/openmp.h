void solve(Problem& p) {
  const float* in = p.in.device;
  float* out = p.out.device;
#pragma omp parallel for simd firstprivate(in, out)
  for (size_t i = 0; i < Problem::n; i++) out[i] = in[i] * in[i];
}
