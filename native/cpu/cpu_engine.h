// Runs commands on this machine's cores. docs/cpu-engine.md says how its parts fit.
#pragma once
#include "../engine/engine.h"

namespace rosehip::cpu {

Engine& startEngine(int deviceCount, uint32_t unitCount);

}  // namespace rosehip::cpu
