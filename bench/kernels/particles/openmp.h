void solve(Problem& problem) {
  constexpr float dt = Problem::dt;
  const Particle* now = problem.now.device;
  Particle* next = problem.next.device;
#pragma omp parallel for simd firstprivate(now, next)
  for (int i = 0; i < Problem::n; i++) {
    const Particle& p = now[i];
    float vz = p.vz - 9.81f * dt, z = p.z + vz * dt;
    next[i] = {p.x + p.vx * dt, p.y + p.vy * dt, fabsf(z), p.vx, p.vy, z < 0 ? -0.8f * vz : vz};
  }
}
