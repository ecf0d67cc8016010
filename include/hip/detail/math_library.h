// The C math library in device code, with HIP's additions. Whatever is not a single instruction
// comes from OCML, AMD's own library, or from a faster function in device/ that takes its name.
#pragma once
#include <hip/detail/rounding.h>

// Declares OCML, here as under AMD's hipcc, where programs may call it directly.
#include <__clang_hip_libdevice_declares.h>

// These overload the host's functions of the same names.
#define __ROSEHIP_MATH static __ROSEHIP_DEVICE

// DEFINE(type, public name, OCML's name) for float and for double.
#define __ROSEHIP_BOTH_PRECISIONS(DEFINE, name, ocml) \
  DEFINE(float, name##f, __ocml_##ocml##_f32)         \
  DEFINE(double, name, __ocml_##ocml##_f64)

#define __ROSEHIP_FORWARD(Result, name, ocml, parameters, arguments)  \
  extern "C" __device__ __attribute__((pure)) Result ocml parameters; \
  __ROSEHIP_MATH Result name parameters { return ocml arguments; }

#define __ROSEHIP_UNARY(T, name, ocml) __ROSEHIP_FORWARD(T, name, ocml, (T x), (x))
#define __ROSEHIP_BINARY(T, name, ocml) __ROSEHIP_FORWARD(T, name, ocml, (T x, T y), (x, y))
#define __ROSEHIP_TERNARY(T, name, ocml) __ROSEHIP_FORWARD(T, name, ocml, (T x, T y, T z), (x, y, z))
#define __ROSEHIP_QUATERNARY(T, name, ocml) __ROSEHIP_FORWARD(T, name, ocml, (T x, T y, T z, T w), (x, y, z, w))
#define __ROSEHIP_WITH_INT(T, name, ocml) __ROSEHIP_FORWARD(T, name, ocml, (T x, int n), (x, n))
#define __ROSEHIP_TO_INT(T, name, ocml) __ROSEHIP_FORWARD(int, name, ocml, (T x), (x))

#define __ROSEHIP_OCML_1(name) __ROSEHIP_BOTH_PRECISIONS(__ROSEHIP_UNARY, name, name)
#define __ROSEHIP_OCML_2(name) __ROSEHIP_BOTH_PRECISIONS(__ROSEHIP_BINARY, name, name)

// -ffast-math and -fgpu-approx-transcendentals turn these float functions into their intrinsics.
#ifdef __CLANG_GPU_APPROX_TRANSCENDENTALS__
#define __ROSEHIP_OCML_OR_NATIVE(name)                        \
  __ROSEHIP_UNARY(float, name##f, __ocml_native_##name##_f32) \
  __ROSEHIP_UNARY(double, name, __ocml_##name##_f64)
#else
#define __ROSEHIP_OCML_OR_NATIVE(name) __ROSEHIP_OCML_1(name)
#endif

__ROSEHIP_OCML_OR_NATIVE(sin)
__ROSEHIP_OCML_OR_NATIVE(cos)
__ROSEHIP_OCML_OR_NATIVE(exp)
__ROSEHIP_OCML_OR_NATIVE(exp2)
__ROSEHIP_OCML_OR_NATIVE(log)
__ROSEHIP_OCML_OR_NATIVE(log2)
__ROSEHIP_OCML_OR_NATIVE(log10)
__ROSEHIP_OCML_1(acos)
__ROSEHIP_OCML_1(acosh)
__ROSEHIP_OCML_1(asin)
__ROSEHIP_OCML_1(asinh)
__ROSEHIP_OCML_1(atan)
__ROSEHIP_OCML_1(atanh)
__ROSEHIP_OCML_1(cbrt)
__ROSEHIP_OCML_1(cosh)
__ROSEHIP_OCML_1(erf)
__ROSEHIP_OCML_1(erfc)
__ROSEHIP_OCML_1(erfcinv)
__ROSEHIP_OCML_1(erfcx)
__ROSEHIP_OCML_1(erfinv)
__ROSEHIP_OCML_1(exp10)
__ROSEHIP_OCML_1(expm1)
__ROSEHIP_OCML_1(j0)
__ROSEHIP_OCML_1(j1)
__ROSEHIP_OCML_1(lgamma)
__ROSEHIP_OCML_1(log1p)
__ROSEHIP_OCML_1(logb)
__ROSEHIP_OCML_1(rcbrt)
__ROSEHIP_OCML_1(rsqrt)
__ROSEHIP_OCML_1(sinh)
__ROSEHIP_UNARY(float, tanf, __ocml_tan_f32)
__ROSEHIP_UNARY(double, tan, __rosehip_tan_f64)
__ROSEHIP_OCML_1(tanh)
__ROSEHIP_UNARY(double, tgamma, __ocml_tgamma_f64)
__ROSEHIP_OCML_1(y0)
__ROSEHIP_OCML_1(y1)
__ROSEHIP_OCML_2(atan2)
__ROSEHIP_OCML_2(fdim)
__ROSEHIP_BINARY(float, fmodf, __rosehip_fmod_f32)
__ROSEHIP_BINARY(double, fmod, __rosehip_fmod_f64)
__ROSEHIP_OCML_2(hypot)
__ROSEHIP_OCML_2(remainder)
__ROSEHIP_OCML_2(rhypot)
__ROSEHIP_BOTH_PRECISIONS(__ROSEHIP_UNARY, cyl_bessel_i0, i0)
__ROSEHIP_BOTH_PRECISIONS(__ROSEHIP_UNARY, cyl_bessel_i1, i1)
__ROSEHIP_BOTH_PRECISIONS(__ROSEHIP_UNARY, normcdf, ncdf)
__ROSEHIP_BOTH_PRECISIONS(__ROSEHIP_UNARY, normcdfinv, ncdfinv)
__ROSEHIP_BOTH_PRECISIONS(__ROSEHIP_TERNARY, norm3d, len3)
__ROSEHIP_BOTH_PRECISIONS(__ROSEHIP_TERNARY, rnorm3d, rlen3)
__ROSEHIP_BOTH_PRECISIONS(__ROSEHIP_QUATERNARY, norm4d, len4)
__ROSEHIP_BOTH_PRECISIONS(__ROSEHIP_QUATERNARY, rnorm4d, rlen4)
__ROSEHIP_BOTH_PRECISIONS(__ROSEHIP_WITH_INT, ldexp, ldexp)
__ROSEHIP_BOTH_PRECISIONS(__ROSEHIP_TO_INT, ilogb, ilogb)

namespace __rosehip {

// OCML writes a second result through a pointer to private memory.
template <class T> using Private = __attribute__((address_space(5))) T*;

// Steps a Bessel function from orders 0 and 1 up to `order`.
template <class T> __ROSEHIP_DEVICE T besselUpwards(int order, T x, T previous, T current) {
  if (order == 0) return previous;
  for (int i = 1; i < order; i++) {
    const T next = static_cast<T>(2 * i) / x * current - previous;
    previous = current;
    current = next;
  }
  return current;
}

template <class T> __ROSEHIP_DEVICE T sumOfSquares(int count, const T* values) {
  T sum = 0;
  for (int i = 0; i < count; i++) sum += values[i] * values[i];
  return sum;
}

// Reads nan()'s tag as strtoull would. Anything malformed counts as zero.
__ROSEHIP_DEVICE unsigned long long nanPayload(const char* tag) {
  const unsigned base = tag[0] != '0' ? 10 : (tag[1] | 32) == 'x' ? 16 : 8;
  unsigned long long payload = 0;
  for (tag += base == 16 ? 2 : 0; *tag != 0; tag++) {
    const unsigned digit = static_cast<unsigned>(*tag <= '9' ? *tag - '0' : (*tag | 32) - 'a' + 10);
    if (digit >= base) return 0;
    payload = payload * base + digit;
  }
  return payload;
}

template <class T> __ROSEHIP_DEVICE T quietNan(const char* tag) {
  const Bits<T> quiet = bitsOf(static_cast<T>(__builtin_nanf("")));
  const Bits<T> payloadBits = (quiet & -quiet) - 1;
  return bitCast<T>(static_cast<Bits<T>>(quiet | (nanPayload(tag) & payloadBits)));
}

// OCML gives some zeros the wrong sign.
template <class T> __ROSEHIP_DEVICE T signZeroLike(T result, T x) {
  return result == 0 ? __builtin_elementwise_copysign(result, x) : result;
}

__ROSEHIP_DEVICE int clampExponent(long n) { return n > 9999 ? 9999 : n < -9999 ? -9999 : static_cast<int>(n); }

}  // namespace __rosehip

// `f` is the suffix of the C name, and `ocml` that of OCML's.
#define __ROSEHIP_MATH_FOR(T, f, ocml)                                                                               \
  __ROSEHIP_MATH T ceil##f(T x) { return __builtin_ceil##f(x); }                                                     \
  __ROSEHIP_MATH T copysign##f(T x, T y) { return __builtin_copysign##f(x, y); }                                     \
  __ROSEHIP_MATH T fabs##f(T x) { return __builtin_fabs##f(x); }                                                     \
  __ROSEHIP_MATH T floor##f(T x) { return __builtin_floor##f(x); }                                                   \
  __ROSEHIP_MATH T fma##f(T x, T y, T z) { return __builtin_fma##f(x, y, z); }                                       \
  __ROSEHIP_MATH T fmax##f(T x, T y) { return __builtin_fmax##f(x, y); }                                             \
  __ROSEHIP_MATH T fmin##f(T x, T y) { return __builtin_fmin##f(x, y); }                                             \
  __ROSEHIP_MATH T nearbyint##f(T x) { return __builtin_rint##f(x); }                                                \
  __ROSEHIP_MATH T rint##f(T x) { return __builtin_rint##f(x); }                                                     \
  __ROSEHIP_MATH T round##f(T x) { return __builtin_round##f(x); }                                                   \
  __ROSEHIP_MATH T sqrt##f(T x) { return __builtin_sqrt##f(x); }                                                     \
  __ROSEHIP_MATH T trunc##f(T x) { return __builtin_trunc##f(x); }                                                   \
  __ROSEHIP_MATH long lrint##f(T x) { return static_cast<long>(rint##f(x)); }                                        \
  __ROSEHIP_MATH long lround##f(T x) { return static_cast<long>(round##f(x)); }                                      \
  __ROSEHIP_MATH long long llrint##f(T x) { return lrint##f(x); }                                                    \
  __ROSEHIP_MATH long long llround##f(T x) { return lround##f(x); }                                                  \
  __ROSEHIP_MATH T scalbn##f(T x, int n) { return ldexp##f(x, n); }                                                  \
  __ROSEHIP_MATH T scalbln##f(T x, long n) { return ldexp##f(x, __rosehip::clampExponent(n)); }                      \
  __ROSEHIP_MATH T nan##f(const char* tag) { return __rosehip::quietNan<T>(tag); }                                   \
  __ROSEHIP_MATH T jn##f(int n, T x) { return __rosehip::besselUpwards(n, x, j0##f(x), j1##f(x)); }                  \
  __ROSEHIP_MATH T yn##f(int n, T x) { return __rosehip::besselUpwards(n, x, y0##f(x), y1##f(x)); }                  \
  __ROSEHIP_MATH T norm##f(int count, const T* values) { return sqrt##f(__rosehip::sumOfSquares(count, values)); }   \
  __ROSEHIP_MATH T rnorm##f(int count, const T* values) { return rsqrt##f(__rosehip::sumOfSquares(count, values)); } \
  __ROSEHIP_MATH bool __finite##f(T x) { return __builtin_isfinite(x); }                                             \
  __ROSEHIP_MATH bool __isinf##f(T x) { return __builtin_isinf(x); }                                                 \
  __ROSEHIP_MATH bool __isnan##f(T x) { return __builtin_isnan(x); }                                                 \
  __ROSEHIP_MATH bool __signbit##f(T x) { return __builtin_signbit(x); }                                             \
  __ROSEHIP_MATH T cospi##f(T x) { return __rosehip::signZeroLike(__ocml_cospi_##ocml(x), T(1)); }                   \
  __ROSEHIP_MATH T sinpi##f(T x) { return __rosehip::signZeroLike(__ocml_sinpi_##ocml(x), x); }                      \
  __ROSEHIP_MATH T nextafter##f(T x, T y) {                                                                          \
    return x == y ? y : __rosehip::signZeroLike(__ocml_nextafter_##ocml(x, y), x);                                   \
  }                                                                                                                  \
  __ROSEHIP_MATH T modf##f(T x, T* whole) {                                                                          \
    *whole = trunc##f(x);                                                                                            \
    return copysign##f(__builtin_isinf(x) ? T(0) : x - *whole, x);                                                   \
  }                                                                                                                  \
  __ROSEHIP_MATH T frexp##f(T x, int* exponent) {                                                                    \
    int second;                                                                                                      \
    const T first = __ocml_frexp_##ocml(x, (__rosehip::Private<int>)&second);                                        \
    *exponent = second;                                                                                              \
    return first;                                                                                                    \
  }                                                                                                                  \
  __ROSEHIP_MATH T remquo##f(T x, T y, int* quotient) {                                                              \
    int second;                                                                                                      \
    const T first = __ocml_remquo_##ocml(x, y, (__rosehip::Private<int>)&second);                                    \
    *quotient = second;                                                                                              \
    return first;                                                                                                    \
  }                                                                                                                  \
  __ROSEHIP_MATH void sincos##f(T x, T* sine, T* cosine) {                                                           \
    *sine = sin##f(x);                                                                                               \
    *cosine = cos##f(x);                                                                                             \
  }                                                                                                                  \
  __ROSEHIP_MATH void sincospi##f(T x, T* sine, T* cosine) {                                                         \
    T second;                                                                                                        \
    *sine = __ocml_sincospi_##ocml(x, (__rosehip::Private<T>)&second);                                               \
    *cosine = second;                                                                                                \
  }                                                                                                                  \
  __ROSEHIP_POWER(T, pow##f, T, __rosehip_pow_##ocml)                                                                \
  __ROSEHIP_POWER(T, powi##f, int, __rosehip_pown_##ocml)

// Most powers in real code are squares and cubes with a constant exponent, which this folds away.
#define __ROSEHIP_POWER(T, name, Exponent, general)                    \
  extern "C" __device__ __attribute__((const)) T general(T, Exponent); \
  __ROSEHIP_MATH T name(T x, Exponent y) {                             \
    __ROSEHIP_AS_WRITTEN                                               \
    return y == 2 ? x * x : y == 3 ? x * x * x : general(x, y);        \
  }

__ROSEHIP_MATH_FOR(float, f, f32)
__ROSEHIP_MATH_FOR(double, , f64)

// OCML's float form is less accurate than HIP promises.
__ROSEHIP_MATH float tgammaf(float x) { return static_cast<float>(tgamma(static_cast<double>(x))); }

__ROSEHIP_MATH float fdividef(float x, float y) { return x / y; }

// The most negative value comes back unchanged, as on hardware.
__ROSEHIP_MATH int abs(int x) { return __builtin_elementwise_abs(x); }
__ROSEHIP_MATH long labs(long x) { return __builtin_elementwise_abs(x); }
__ROSEHIP_MATH long long llabs(long long x) { return __builtin_elementwise_abs(x); }

#undef __ROSEHIP_BOTH_PRECISIONS
#undef __ROSEHIP_FORWARD
#undef __ROSEHIP_UNARY
#undef __ROSEHIP_BINARY
#undef __ROSEHIP_TERNARY
#undef __ROSEHIP_QUATERNARY
#undef __ROSEHIP_WITH_INT
#undef __ROSEHIP_TO_INT
#undef __ROSEHIP_OCML_1
#undef __ROSEHIP_OCML_2
#undef __ROSEHIP_OCML_OR_NATIVE
#undef __ROSEHIP_MATH_FOR
#undef __ROSEHIP_POWER
