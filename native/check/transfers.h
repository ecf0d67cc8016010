// Checks the bytes that a copy, a fill or a stream memory operation touches.
#pragma once
#include "engine/commands.h"
#include "operation.h"

namespace rosehip::check {

void checkCopy(Operation& operation, const Copy& copy);
// The current call was given a range that is not all in a live allocation. Reports it if it was meant to be.
void checkStrayRange(Operation::Kind kind, uintptr_t address, uint64_t bytes, bool writes);
void checkFill(Operation& operation, const Fill& fill);
void noteValueWrite(Operation& operation, const ValueCommand& write);
// Whoever last wrote the value that a wait has seen.
std::vector<const Operation*> writersOf(const ValueCommand& wait);

}  // namespace rosehip::check
