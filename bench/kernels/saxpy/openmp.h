void solve(Problem& p) {
  const float *x = p.x.device, *y = p.y.device;
  float* z = p.z.device;
#pragma omp parallel for simd firstprivate(x, y, z)
  for (int i = 0; i < Problem::n; i++) z[i] = Problem::a * x[i] + y[i];
}
