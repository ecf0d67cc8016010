void solve(Problem& p) {
  constexpr int lanes = 64;
#pragma omp parallel for
  for (int first = 0; first < Problem::threads; first += lanes) {
    unsigned states[lanes];
    int inside[lanes] = {};
    memcpy(states, p.seeds.device + first, sizeof states);
    for (int s = 0; s < Problem::samples; s++) {
#pragma omp simd
      for (int lane = 0; lane < lanes; lane++) inside[lane] += Problem::nextHits(states[lane]);
    }
    memcpy(p.hits.device + first, inside, sizeof inside);
  }
}
