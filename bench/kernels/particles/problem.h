#include "particle.h"

// An array of structs, with a branch that some lanes take.
struct Problem {
  static constexpr int n = sized(2'000'000, 16'000'000);
  static constexpr float dt = 0.05f;
  Array<Particle> now = input(n, [](size_t) {
    return Particle{randomIn(0, 1), randomIn(0, 1), randomIn(0, 1), randomIn(-5, 5), randomIn(-5, 5), randomIn(-5, 5)};
  });
  Array<Particle> next = output<Particle>(n);

  void launch() { LAUNCH(particles, blocksFor(n, 128), 128, next.device, now.device, dt, n); }

  void check() {
    for (int i = 0; i < n; i++) {
      Particle before = now.host[i], after = next.host[i];
      double vz = before.vz - 9.81 * dt, z = before.z + vz * dt;
      expect(i, after.x, before.x + before.vx * dt, 1e-6);
      expect(i, after.y, before.y + before.vy * dt, 1e-6);
      expect(i, after.z, fabs(z), 1e-6);
      expect(i, after.vx, before.vx);
      expect(i, after.vy, before.vy);
      // Rounding decides whether a particle on the floor bounces.
      if (fabs(z) > 1e-6) expect(i, after.vz, z < 0 ? -0.8 * vz : vz, 1e-6);
    }
  }
};
