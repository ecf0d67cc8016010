// QuickJS's allocator. It runs only under the core's lock, so it needs none of its own.
#pragma once
#include "interpreter.h"

namespace rosehip::host {

extern const JSMallocFunctions kInterpreterHeap;

}  // namespace rosehip::host
