// The types of HIP that a problem.h may use, for the runners that have no HIP headers.
#pragma once

struct alignas(16) float4 {
  float x, y, z, w;
};

struct dim3 {
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  unsigned x, y, z;
};
