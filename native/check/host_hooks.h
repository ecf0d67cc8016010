// The host's own accesses, which `hipcc --check` has its code report.
#pragma once
#include "operation.h"

namespace rosehip::check {

// Null except while this thread runs a host function for a stream.
extern thread_local constinit Operation* runningHostFunction;

}  // namespace rosehip::check
