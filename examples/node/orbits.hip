// The two halves of a leapfrog step. A body is its position in x, y and z, and its mass in w.
#include <hip/hip_runtime.h>

__global__ void drift(float4* bodies, const float4* velocities, unsigned count, float time) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) bodies[i] += velocities[i] * time;
}

__global__ void kick(float4* velocities, const float4* bodies, unsigned count, float time, float softening) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  float4 own = bodies[i], pull = make_float4(0, 0, 0, 0);
  for (unsigned j = 0; j < count; j++) {
    float4 other = bodies[j], way = make_float4(other.x - own.x, other.y - own.y, other.z - own.z, 0);
    float closeness = rsqrtf(way.x * way.x + way.y * way.y + way.z * way.z + softening * softening);
    pull += way * (other.w * closeness * closeness * closeness);
  }
  velocities[i] += pull * time;
}
