// What a test may set in the mock of NVIDIA's driver, and read from it.
#pragma once
#include <cstdint>
#include <vector>

struct MockDriver {
  int version = 12080;
  std::vector<int> computeMajors = {9};  // One for each GPU.
  int allocationStatus = 0;              // What cuMemAlloc returns.

  int lastAllocationDevice = -1, lastLaunchDevice = -1;
  int greenContextsMade = 0, greenContextsAlive = 0;
  uint64_t lastStreamUnits = 0;  // A bit for each multiprocessor.
};

constexpr int kMockUnits = 64, kMockGroupUnits = 4;
