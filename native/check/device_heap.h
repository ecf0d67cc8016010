// `malloc` and `free` in checked kernels.
#pragma once
#include "accessor.h"

namespace rosehip::check {

void* allocateInKernel(uint64_t bytes, Mark by);
void freeInKernel(void* address, Accessor& by);

}  // namespace rosehip::check
