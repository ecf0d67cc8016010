// The same network, with one block in each lane.
void solve(Problem& p) {
  constexpr int lanes = 8;
  using Ints = int __attribute__((vector_size(lanes * 4)));
#pragma omp parallel for
  for (int start = 0; start < Problem::n; start += lanes * 256) {
    const int* in = p.in.device + start;
    int* out = p.out.device + start;
    Ints keys[256];
    for (int i = 0; i < 256; i++) {
      for (int lane = 0; lane < lanes; lane++) keys[i][lane] = in[lane * 256 + i];
    }
    for (int size = 2; size <= 256; size *= 2) {
      for (int stride = size / 2; stride > 0; stride /= 2) {
        for (int pair = 0; pair < 128; pair++) {
          int i = 2 * pair - (pair & (stride - 1)), flip = i & size ? stride : 0;
          Ints a = keys[i], b = keys[i + stride];
          keys[i + flip] = __builtin_elementwise_min(a, b);
          keys[i + stride - flip] = __builtin_elementwise_max(a, b);
        }
      }
    }
    for (int i = 0; i < 256; i++) {
      for (int lane = 0; lane < lanes; lane++) out[lane * 256 + i] = keys[i][lane];
    }
  }
}
