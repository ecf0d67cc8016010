// For correct programs, which must get no error. NEEDED marks a barrier, fence, wait or bounds check that its program
// cannot do without: with MUTANT set to that line's number it is left out, and the checker must find an error.
#pragma once
#include "support.h"

__constant__ int deviceMutant;
const int hostMutant = getenv("MUTANT") ? atoi(getenv("MUTANT")) : 0;

__device__ inline int mutant() { return deviceMutant; }
__host__ inline int mutant() { return hostMutant; }
#define NEEDED(...) \
  if (mutant() != __LINE__) __VA_ARGS__
#define NEEDED_TEST(...) (mutant() == __LINE__ || (__VA_ARGS__))

inline void start() { HIP_OK(hipMemcpyToSymbol(deviceMutant, &hostMutant, sizeof hostMutant)); }

inline int* zeroed(int count = kCount) {
  int* array = unwritten(count);
  HIP_OK(hipMemset(array, 0, count * sizeof(int)));
  finish();
  return array;
}
