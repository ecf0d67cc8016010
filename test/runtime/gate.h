// Holds a stream up until the test lets it go, so that order is checked without timing.
#pragma once
#include <hip/hip_runtime.h>
#include <sched.h>

#include "objects.h"

static __global__ void waitUntilOpen(const volatile int* isOpen) {
  while (*isOpen == 0) {
  }
}

static __global__ void store(int* to, int value) { *to = value; }

class Gate {
 public:
  Gate() : isOpen_(pinned()) {
    // Loading a kernel may wait for a GPU to be idle.
    hipFuncAttributes attributes;
    HIP_OK(hipFuncGetAttributes(&attributes, reinterpret_cast<const void*>(store)));
  }
  void hold(hipStream_t stream) { waitUntilOpen<<<1, 1, 0, stream>>>(isOpen_); }
  void open() { __atomic_store_n(isOpen_, 1, __ATOMIC_SEQ_CST); }

 private:
  int* isOpen_;
};
