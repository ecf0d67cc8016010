// Checks the bytes that a copy, a fill or a stream memory operation touches.
#pragma once
#include "engine/commands.h"
#include "operation.h"

namespace rosehip::check {

void checkCopy(Operation& operation, const Copy& copy);
void checkFill(Operation& operation, const Fill& fill);
void noteValueWrite(Operation& operation, const ValueCommand& write);
// Whoever last wrote the value that a wait has seen.
std::vector<const Operation*> writersOf(const ValueCommand& wait);

}  // namespace rosehip::check
