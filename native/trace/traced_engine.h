#pragma once
#include "engine/engine.h"

namespace rosehip::trace {

// Gives an engine that does what `inner` does, and logs when each piece of work ran.
Engine& traced(Engine& inner);

}  // namespace rosehip::trace
