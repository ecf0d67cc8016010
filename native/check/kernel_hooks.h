// What checked kernels call.
#pragma once
#include "check_abi.h"
#include "cpu/kernel_abi.h"

namespace rosehip::check {

extern const abi::Hooks kHooks;

// The engine's services, with those that switch threads or allocate passing by the watcher.
cpu::abi::Services watchedServices();

// Once a kernel has run whose writes cannot be seen, any global memory may have been written.
void noteUnseenWrites();

}  // namespace rosehip::check
