void solve(Problem& p) {
  const unsigned char* rgb = p.rgb.device;
  unsigned char* gray = p.gray.device;
#pragma omp parallel for simd firstprivate(rgb, gray)
  for (long i = 0; i < Problem::pixels; i++) {
    gray[i] = (unsigned char)(0.299f * rgb[3 * i] + 0.587f * rgb[3 * i + 1] + 0.114f * rgb[3 * i + 2]);
  }
}
