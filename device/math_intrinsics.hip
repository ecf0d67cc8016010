// LLVM's math intrinsics that no device has an instruction for. On x86 each would be a call to
// libm for every lane, and for PTX an error.
#include "math_tools.h"

using namespace rosehip::math;

namespace {

// The largest step comes last, so an earlier step is inexact only where the result is zero anyway.
template <class T> __ROSEHIP_DEVICE T timesPowerOfTwo(T x, int n) {
  constexpr int bias = Format<T>::bias;
  const auto power = [](int step) { return withExponentBits<T>(static_cast<unsigned>(step + bias)); };
  const int last = clamp(n, 1 - bias, bias);
  const int middle = clamp(n - last, 1 - bias, bias);
  const int first = clamp(n - last - middle, 1 - bias, bias);
  return x * power(first) * power(middle) * power(last);
}

}  // namespace

INTRINSIC(float, ldexp_f32_i32)(float x, int n) { return timesPowerOfTwo(x, n); }
INTRINSIC(double, ldexp_f64_i32)(double x, int n) { return timesPowerOfTwo(x, n); }

INTRINSIC(_Float16, ldexp_f16_i32)(_Float16 x, int n) {
  return static_cast<_Float16>(static_cast<float>(x) * withExponentBits<float>(clamp(n, -64, 64) + 127));
}

#define FROM_LIBRARY(T, name, suffix)                  \
  extern "C" __device__ T __ocml_##name##_##suffix(T); \
  INTRINSIC(T, name##_##suffix)(T x) { return __ocml_##name##_##suffix(x); }

#define THROUGH_FLOAT(name) \
  INTRINSIC(_Float16, name##_f16)(_Float16 x) { return static_cast<_Float16>(__builtin_##name##f(x)); }

// The float forms of these are instructions on a GPU, and have definitions of their own.
#define IN_DOUBLE_AND_HALF(name) FROM_LIBRARY(double, name, f64) THROUGH_FLOAT(name)
#define IN_EVERY_TYPE(name) FROM_LIBRARY(float, name, f32) IN_DOUBLE_AND_HALF(name)

IN_DOUBLE_AND_HALF(exp2)
IN_DOUBLE_AND_HALF(log)
IN_DOUBLE_AND_HALF(log2)
IN_DOUBLE_AND_HALF(log10)
IN_DOUBLE_AND_HALF(sin)
IN_DOUBLE_AND_HALF(cos)
IN_EVERY_TYPE(exp)
IN_EVERY_TYPE(exp10)
IN_EVERY_TYPE(asin)
IN_EVERY_TYPE(acos)
IN_EVERY_TYPE(atan)
IN_EVERY_TYPE(sinh)
IN_EVERY_TYPE(cosh)
IN_EVERY_TYPE(tanh)

extern "C" __device__ double __rosehip_tan_f64(double);
INTRINSIC(double, tan_f64)(double x) { return __rosehip_tan_f64(x); }
FROM_LIBRARY(float, tan, f32)
THROUGH_FLOAT(tan)

#define POWERS(T, suffix)                                                       \
  extern "C" __device__ T __rosehip_pow_##suffix(T, T);                         \
  extern "C" __device__ T __rosehip_pown_##suffix(T, int);                      \
  INTRINSIC(T, pow_##suffix)(T x, T y) { return __rosehip_pow_##suffix(x, y); } \
  INTRINSIC(T, powi_##suffix##_i32)(T x, int n) { return __rosehip_pown_##suffix(x, n); }

POWERS(float, f32)
POWERS(double, f64)
