void solve(Problem& p) {
  constexpr int n = Problem::n;
  alignas(64) static float xs[n], ys[n], zs[n], masses[n];
  for (int i = 0; i < n; i++) {
    float4 body = p.bodies.device[i];
    xs[i] = body.x;
    ys[i] = body.y;
    zs[i] = body.z;
    masses[i] = body.w;
  }
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    float x = 0, y = 0, z = 0;
#pragma omp simd reduction(+ : x, y, z)
    for (int j = 0; j < n; j++) {
      float dx = xs[j] - xs[i], dy = ys[j] - ys[i], dz = zs[j] - zs[i];
      float inverse = 1.0f / sqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
      float pull = masses[j] * inverse * inverse * inverse;
      x += dx * pull;
      y += dy * pull;
      z += dz * pull;
    }
    p.accelerations.device[i] = {x, y, z, 0};
  }
}
