// The memory of the CPU devices. They share the process's address space and split the machine's memory.
#pragma once
#include "../../engine/memory_engine.h"

namespace rosehip {

// The first call fixes the number of devices. Arrays are plain memory here, so no copy names an Image.
MemoryEngine& cpuMemory(int deviceCount);

// The size of the largest allocation, pinned range or reservation so far. It only rises.
uint64_t largestCpuAllocation();

}  // namespace rosehip
