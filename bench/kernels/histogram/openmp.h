void solve(Problem& p) {
  const unsigned char* data = p.data.device;
  unsigned* counts = p.counts.device;
#pragma omp parallel for reduction(+ : counts[:256]) firstprivate(data)
  for (int i = 0; i < Problem::n; i++) counts[data[i]]++;
}
