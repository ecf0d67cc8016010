#include "particle.h"

__global__ void particles(Particle* next, const Particle* now, float dt, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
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
