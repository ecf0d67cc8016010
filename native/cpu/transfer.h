// Copies and fills. Each is a run of bytes, counted row after row, that threads can share out.
#pragma once
#include "../engine/commands.h"

namespace rosehip::cpu {

// These take a Copy or a Fill.
uint64_t transferBytes(const Command& transfer);
// False where source and destination may overlap, so that the order of the parts matters.
bool isDivisible(const Command& transfer);
// `first` is a multiple of 4.
void transferPart(const Command& transfer, uint64_t first, uint64_t bytes);

}  // namespace rosehip::cpu
