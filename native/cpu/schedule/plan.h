// How a launch, a copy or a fill divides into items that threads can share.
#pragma once
#include "job.h"

namespace rosehip::cpu {

Plan planFor(const Command& command);

// Runs some items of a transfer's plan.
void transferItems(const Plan& plan, uint64_t first, uint64_t count);

}  // namespace rosehip::cpu
