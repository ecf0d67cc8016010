// The device properties in HIP 5's layout.
#pragma once
#include <hip/hip_runtime_api.h>

#include <hip/generated/hip_deprecated.h>
