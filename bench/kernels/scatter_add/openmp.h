void solve(Problem& p) {
  const int *keys = p.keys.device, *values = p.values.device;
  int* totals = p.totals.device;
#pragma omp parallel for firstprivate(keys, values, totals)
  for (size_t i = 0; i < Problem::n; i++) {
#pragma omp atomic
    totals[keys[i]] += values[i];
  }
}
