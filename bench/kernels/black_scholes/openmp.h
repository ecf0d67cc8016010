inline float normalCdf(float d) {
  float k = 1.0f / (1.0f + 0.2316419f * fabsf(d));
  float series = k * (0.31938153f + k * (-0.35656378f + k * (1.7814779f + k * (-1.8212560f + k * 1.3302744f))));
  float tail = 0.39894228f * expf(-0.5f * d * d) * series;
  return d > 0 ? 1.0f - tail : tail;
}

void solve(Problem& p) {
  constexpr float rate = Problem::rate, volatility = Problem::volatility;
  const float *spot = p.spot.device, *strike = p.strike.device, *years = p.years.device;
  float *call = p.call.device, *put = p.put.device;
#pragma omp parallel for simd firstprivate(spot, strike, years, call, put)
  for (size_t i = 0; i < Problem::n; i++) {
    float s = spot[i], x = strike[i], t = years[i];
    float spread = volatility * sqrtf(t);
    float d1 = (logf(s / x) + (rate + 0.5f * volatility * volatility) * t) / spread;
    float n1 = normalCdf(d1), n2 = normalCdf(d1 - spread);
    float discounted = x * expf(-rate * t);
    call[i] = s * n1 - discounted * n2;
    put[i] = discounted * (1.0f - n2) - s * (1.0f - n1);
  }
}
