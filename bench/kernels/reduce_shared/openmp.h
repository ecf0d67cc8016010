void solve(Problem& p) {
#pragma omp parallel for
  for (size_t block = 0; block < Problem::blocks; block++) {
    const float* in = p.in.device + block * 256;
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < 256; i++) sum += in[i];
    p.partial.device[block] = sum;
  }
}
