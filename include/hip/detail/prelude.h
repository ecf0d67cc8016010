// What every HIP source sees before its first line, as under AMD's hipcc: the qualifiers, the math
// library, device allocation, and standard headers that work in device code.
#pragma once
#include <hip/detail/c_types.h>
#include <hip/generated/primitives.h>
#include <hip/hip_version.h>
#include <hip/host_defines.h>

__ROSEHIP_DEVICE void* malloc(__SIZE_TYPE__ bytes) { return __rosehip_malloc(bytes); }
__ROSEHIP_DEVICE void free(void* address) { __rosehip_free(address); }

#ifndef __ROSEHIP_BARE__
#include <limits.h>

// hipcc puts clang's wrappers before the standard library. This one adds new and delete for the device.
#include <new>
#endif

// libstdc++ checks preconditions with these, also in functions that kernels may call.
#ifdef __GLIBCXX__
namespace std {
__ROSEHIP_DEVICE void __glibcxx_assert_fail() {}
__ROSEHIP_DEVICE __attribute__((noreturn)) void __glibcxx_assert_fail(const char* file, int line, const char* function,
                                                                      const char* condition) noexcept {
  __rosehip_assert_fail(condition, file, line, function);
}
}  // namespace std
#endif

// These must precede the device's overloads of their functions. Run-time compilation leaves them
// out, since its programs often write their own std::numeric_limits and the like.
#ifndef __HIPCC_RTC__
#include <stdlib.h>

#include <cmath>
#include <cstdlib>
#include <limits>
#include <type_traits>
#include <utility>
#endif

#include <hip/detail/math_intrinsics.h>
#include <hip/detail/math_library.h>
#include <hip/detail/math_overloads.h>
#include <hip/detail/min_max.h>
#include <hip/detail/rounded_arithmetic.h>

// The helpers that clang calls to multiply and divide _Complex values.
#ifndef __ROSEHIP_BARE__
#include <__clang_cuda_complex_builtins.h>
#endif

#ifndef __HIPCC_RTC__
#include <algorithm>
#include <complex>
#endif

// A class with a pure or deleted virtual function names these in its table.
extern "C" __device__ __attribute__((weak, noreturn)) void __cxa_pure_virtual() { __rosehip_trap(); }
extern "C" __device__ __attribute__((weak, noreturn)) void __cxa_deleted_virtual() { __rosehip_trap(); }

// The runtime reads this, so that a program with no kernels of its own still gets the GPU model that was named.
#ifdef __ROSEHIP_NAMED_MODELS__
extern "C" __attribute__((weak, visibility("default"))) const char __rosehip_named_models[] = __ROSEHIP_NAMED_MODELS__;
#endif
