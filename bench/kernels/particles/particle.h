#pragma once

struct Particle {
  float x, y, z, vx, vy, vz;
};
