// Makes the objects that most cases need.
#pragma once
#include <hip/hip_runtime_api.h>

#include "cases.h"

// Memory that the host and every device can reach. It starts as zero.
template <typename T = int>
T* pinned(size_t count = 1) {
  T* memory;
  HIP_OK(hipHostMalloc(&memory, count * sizeof(T)));
  memset(memory, 0, count * sizeof(T));
  return memory;
}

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
