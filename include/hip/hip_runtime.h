// The header that HIP programs include: the runtime API and the kernel language.
#ifndef HIP_INCLUDE_HIP_HIP_RUNTIME_H
#define HIP_INCLUDE_HIP_HIP_RUNTIME_H

// AMD's header brings these in, and programs have come to rely on it.
#ifndef __HIPCC_RTC__
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __cplusplus
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <thread>
#include <tuple>
#else
#include <math.h>
#endif
#endif

#include <hip/device_functions.h>
#include <hip/hip_runtime_api.h>
#include <hip/hip_vector_types.h>
#include <hip/hip_version.h>
#include <hip/library_types.h>

#if __HIP_CLANG_ONLY__
#include <hip/detail/textures.h>
#endif

#if __HIP_CLANG_ONLY__ && !defined(__HIPCC_RTC__)
#include <hip/detail/launch.h>
#endif

// Under AMD's hiprtc the 64-bit types are long long, and many kernels repeat that typedef.
#ifdef __HIPCC_RTC__
#include <cstdint>
#define int64_t __hip_int64_t
#define uint64_t __hip_uint64_t
namespace std {
using ::int64_t;
using ::uint64_t;

// Only found where neither the program nor a header that it includes defines the name.
using namespace ::__hip_internal;
}  // namespace std
#endif

#endif
