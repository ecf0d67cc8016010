typedef struct {
  float x, y, z, vx, vy, vz;
} Particle;

kernel void particles(global Particle* next, global const Particle* now, float dt, int n) {
  int i = get_global_id(0);
  if (i >= n) return;

  Particle p = now[i];
  p.vz -= 9.81f * dt;
  p.x += p.vx * dt;
  p.y += p.vy * dt;
  p.z += p.vz * dt;
  if (p.z < 0) {
    p.z = -p.z;
    p.vz *= -0.8f;
  }
  next[i] = p;
}
