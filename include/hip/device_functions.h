// The functions of the kernel language, short of textures and the narrow floating types.
#pragma once
#include <hip/host_defines.h>

#if __HIP_CLANG_ONLY__
#include <hip/detail/prelude.h>

#include <assert.h>

#ifndef __HIPCC_RTC__
#include <stdio.h>
#include <string.h>
#include <time.h>
#endif

#include <hip/detail/amd_traits.h>
#include <hip/detail/atomics.h>
#include <hip/detail/builtin_variables.h>
#include <hip/detail/c_library.h>
#include <hip/detail/cast_intrinsics.h>
#include <hip/detail/integer_intrinsics.h>
#include <hip/detail/lane_permutes.h>
#include <hip/detail/synchronization.h>
#include <hip/detail/warp.h>

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef unsigned long long ullong;

typedef signed char __hip_int8_t;
typedef short __hip_int16_t;
typedef int __hip_int32_t;
typedef long long __hip_int64_t;
typedef uchar __hip_uint8_t;
typedef ushort __hip_uint16_t;
typedef uint __hip_uint32_t;
typedef ullong __hip_uint64_t;

// The back ends find read-only data themselves, so this is a plain load. It is declared so loosely that a
// program's own template for `const T*` takes precedence.
template <class Pointer> __ROSEHIP_DEVICE decltype(__rosehip::pointee(Pointer())) __ldg(Pointer address) {
  return *address;
}
#endif
