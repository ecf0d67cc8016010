float normalCdf(float d) {
  float k = 1.0f / (1.0f + 0.2316419f * fabs(d));
  float series = k * (0.31938153f + k * (-0.35656378f + k * (1.7814779f + k * (-1.8212560f + k * 1.3302744f))));
  float tail = 0.39894228f * exp(-0.5f * d * d) * series;
  if (d > 0) tail = 1.0f - tail;
  return tail;
}

kernel void black_scholes(global float* call, global float* put, global const float* spot, global const float* strike,
                          global const float* years, float rate, float volatility, uint n) {
  uint i = get_global_id(0);
  if (i >= n) return;

  float s = spot[i], x = strike[i], t = years[i];
  float spread = volatility * sqrt(t);
  float d1 = (log(s / x) + (rate + 0.5f * volatility * volatility) * t) / spread;
  float n1 = normalCdf(d1), n2 = normalCdf(d1 - spread);
  float discounted = x * exp(-rate * t);
  call[i] = s * n1 - discounted * n2;
  put[i] = discounted * (1.0f - n2) - s * (1.0f - n1);
}
