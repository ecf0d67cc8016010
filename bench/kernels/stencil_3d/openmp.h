void solve(Problem& p) {
  constexpr int nx = Problem::nx, slice = Problem::slice;
#pragma omp parallel for collapse(2)
  for (int z = 1; z < Problem::nz - 1; z++) {
    for (int y = 1; y < Problem::ny - 1; y++) {
      const double* in = p.in.device + z * slice + y * nx;
      double* out = p.out.device + z * slice + y * nx;
#pragma omp simd
      for (int x = 1; x < nx - 1; x++) {
        out[x] = in[x - 1] + in[x + 1] + in[x - nx] + in[x + nx] + in[x - slice] + in[x + slice] - 6.0 * in[x];
      }
    }
  }
}
