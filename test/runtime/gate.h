// Holds a stream up until the test lets it go, so that order is checked without timing.
#pragma once
#include <hip/hip_runtime.h>
#include <sched.h>

#include "cases.h"

static __global__ void waitUntilOpen(const volatile int* isOpen) {
  while (*isOpen == 0) {
  }
}

static __global__ void store(int* to, int value) { *to = value; }

// Memory that the host and every device can reach. It starts as zero.
template <typename T = int>
T* pinned(size_t count = 1) {
  T* memory;
  HIP_OK(hipHostMalloc(&memory, count * sizeof(T)));
  memset(memory, 0, count * sizeof(T));
  return memory;
}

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

inline hipStream_t newStream(unsigned flags = hipStreamDefault) {
  hipStream_t stream;
  HIP_OK(hipStreamCreateWithFlags(&stream, flags));
  return stream;
}

inline hipEvent_t newEvent(unsigned flags = hipEventDefault) {
  hipEvent_t event;
  HIP_OK(hipEventCreateWithFlags(&event, flags));
  return event;
}

inline int deviceCount() {
  int count;
  HIP_OK(hipGetDeviceCount(&count));
  return count;
}
