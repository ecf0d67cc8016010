// The engine's two clocks.
#pragma once
#include <time.h>

#include <cstdint>

namespace rosehip::cpu {

inline uint64_t nanoseconds() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return uint64_t(now.tv_sec) * 1'000'000'000 + now.tv_nsec;
}

// Cheaper, but only roughly calibrated: it guides scheduling and never measures for the user.
inline uint64_t ticks() { return __builtin_ia32_rdtsc(); }
constexpr uint64_t kMicrosecond = 2500;

}  // namespace rosehip::cpu
