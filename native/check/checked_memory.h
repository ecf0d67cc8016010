// The CPU's memory, with guards around each allocation and a region for everything that devices may touch.
#pragma once
#include "engine/memory_engine.h"
#include "regions.h"

namespace rosehip::check {

MemoryEngine& startCheckedMemory(MemoryEngine& inner);

bool hasPeerAccess(int device, int owner);

// Marks the region freed at `at`, and reports each use that `known` does not cover.
void freeRegion(Region& region, const Call* call, Mark at, const VectorClock& known);
void reportUnfinishedUses(const Region& region, const std::vector<Mark>& uses, Mark free, const VectorClock& known);

// A call that frees waits for the device first. This notes what the program itself had waited for.
void beginFreeingCall();

void reportLeaks();

}  // namespace rosehip::check
