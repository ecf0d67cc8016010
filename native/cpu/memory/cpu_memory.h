// The memory of the CPU devices. They share the process's address space and split the machine's memory.
#pragma once
#include "../../engine/memory_engine.h"

namespace rosehip {

// The first call fixes the number of devices. Arrays are plain memory here, so no copy names an Image.
MemoryEngine& cpuMemory(int deviceCount);

// The size of the largest allocation, pinned range or reservation so far. It only rises.
uint64_t largestCpuAllocation();

// True only if one address lies in a live allocation and the other outside it. `cpuMemory` has been called.
bool inSeparateCpuAllocations(const void* first, const void* second);

}  // namespace rosehip
