// `rosehip check`: the CPU engine, with every access checked against an order that ignores timing.
// docs/check.md describes the method.
#pragma once
#include "engine/engine.h"

namespace rosehip::check {

Engine& startCheckedEngine(Engine& inner);

}  // namespace rosehip::check
