#pragma once
#include <hip/hip_runtime_api.h>

#include "cases.h"

inline bool onNvidia() {
  hipDeviceProp_t properties;
  HIP_OK(hipGetDeviceProperties(&properties, 0));
  return std::strstr(properties.name, "NVIDIA") || std::strstr(properties.name, "Tesla");
}
