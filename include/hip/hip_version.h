// The version of HIP that rosehip implements.
#pragma once
#include <hip/generated/hip_version.h>

#define HIP_VERSION (HIP_VERSION_MAJOR * 10000000 + HIP_VERSION_MINOR * 100000 + HIP_VERSION_PATCH)
#define HIP_VERSION_GITHASH "rosehip"
#define HIP_VERSION_BUILD_ID 0
#define HIP_VERSION_BUILD_NAME "rosehip"
#define __HIP_HAS_GET_PCH 0
