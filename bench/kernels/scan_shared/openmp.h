using Ints = int __attribute__((vector_size(32)));

// Compilers leave a scan scalar, so it is spelt out in vectors.
void solve(Problem& p) {
#pragma omp parallel for
  for (int block = 0; block < Problem::blocks; block++) {
    const Ints* in = reinterpret_cast<const Ints*>(p.in.device + block * 256);
    Ints* out = reinterpret_cast<Ints*>(p.out.device + block * 256);
    Ints zero = {}, carry = {};
    for (int i = 0; i < 256 / 8; i++) {
      Ints v = in[i];
      v += __builtin_shufflevector(v, zero, 8, 0, 1, 2, 8, 4, 5, 6);
      v += __builtin_shufflevector(v, zero, 8, 8, 0, 1, 8, 8, 4, 5);
      v += __builtin_shufflevector(v, zero, 8, 8, 8, 8, 3, 3, 3, 3);
      out[i] = v + carry;
      carry += v[7];
    }
  }
}
