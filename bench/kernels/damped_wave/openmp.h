void solve(Problem& p) {
  const float* distance = p.distance.device;
  float* height = p.height.device;
#pragma omp parallel for simd firstprivate(distance, height)
  for (int i = 0; i < Problem::n; i++) {
    float r = distance[i];
    height[i] = expf(-0.1f * r) * sinf(3.0f * r - Problem::time) + 0.25f * cosf(r + Problem::time);
  }
}
