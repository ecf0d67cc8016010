// Tools for the math functions in this folder. Those are straight-line code without tables, so a
// warp runs them as SIMD instructions. Every fused operation is written out, so scalar and vector
// mode give the same bits. Polynomials are minimax fits; a comment gives each one's relative error.
#pragma once
#include <hip/detail/traits.h>

#include "intrinsic.h"

#pragma clang fp contract(off)

#define MATH_ENTRY extern "C" __device__ __attribute__((always_inline))

namespace rosehip::math {

using __rosehip::bitCast;
using __rosehip::Bits;
using __rosehip::bitsOf;

template <class T> struct Format {
  static constexpr int fractionBits = sizeof(T) == 4 ? 23 : 52;
  static constexpr int bias = sizeof(T) == 4 ? 127 : 1023;
  static constexpr Bits<T> fractionMask = (Bits<T>{1} << fractionBits) - 1;
  static constexpr T wholeNumbers = static_cast<T>(Bits<T>{1} << fractionBits);  // From here on, a unit is 1.
  static constexpr T smallestNormal = sizeof(T) == 4 ? __FLT_MIN__ : __DBL_MIN__;
  static constexpr T infinity = __builtin_inff();
  static constexpr T notANumber = __builtin_nanf("");
};

// A value and the part of it that rounding left out.
template <class T> struct Extended {
  T high;
  T low;
};

template <class T> __ROSEHIP_DEVICE T fused(T x, T y, T z) { return __builtin_elementwise_fma(x, y, z); }
template <class T> __ROSEHIP_DEVICE T magnitude(T x) { return __builtin_elementwise_abs(x); }
template <class T> __ROSEHIP_DEVICE T nearestWhole(T x) { return __builtin_elementwise_rint(x); }

// Lets a NaN through. Each half is one instruction on x86, which fmin and fmax are not.
template <class T> __ROSEHIP_DEVICE T clamp(T x, T least, T most) {
  x = x < least ? least : x;
  return x > most ? most : x;
}

// A polynomial in x^2 whose coefficients are linear in x. Its chain of operations is half as long as Horner's.
template <class T> __ROSEHIP_DEVICE T inPairs(T, T, T last) { return last; }
template <class T> __ROSEHIP_DEVICE T inPairs(T x, T, T first, T second) { return fused(second, x, first); }
template <class T, class... Rest> __ROSEHIP_DEVICE T inPairs(T x, T square, T first, T second, T third, Rest... rest) {
  return fused(inPairs(x, square, third, rest...), square, fused(second, x, first));
}

// Coefficients start with the constant term. A long chain would leave the CPU waiting for each result.
template <class T> __ROSEHIP_DEVICE T polynomial(T, T last) { return last; }
template <class T, class... Rest> __ROSEHIP_DEVICE T polynomial(T x, T first, T second, Rest... rest) {
  if constexpr (sizeof...(Rest) >= 8) return fused(inPairs(x, x * x, second, rest...), x, first);
  return fused(polynomial(x, second, rest...), x, first);
}

// Needs |larger| >= |smaller|, or larger to be zero.
template <class T> __ROSEHIP_DEVICE Extended<T> exactSum(T larger, T smaller) {
  const T sum = larger + smaller;
  return {sum, (larger - sum) + smaller};
}

template <class T> __ROSEHIP_DEVICE Extended<T> exactProduct(T x, T y) {
  const T product = x * y;
  return {product, fused(x, y, -product)};
}

// The power of two with these exponent bits. Higher bits are shifted out.
template <class T> __ROSEHIP_DEVICE T withExponentBits(Bits<T> biased) {
  return bitCast<T>(biased << Format<T>::fractionBits);
}

// Negates x if the lowest bit of `parity` is set.
template <class T> __ROSEHIP_DEVICE T negatedIfOdd(T x, Bits<T> parity) {
  return bitCast<T>(bitsOf(x) ^ parity << (8 * sizeof(T) - 1));
}

// The whole number nearest to x * y. Adding 1.5 times `wholeNumbers` both rounds it and leaves it in
// the low bits of the sum, so no conversion is needed: AVX2 has none for 64-bit integers.
template <class T> class Rounded {
 public:
  __ROSEHIP_DEVICE Rounded(T x, T y) : sum_(fused(x, y, T{offset})) {}
  __ROSEHIP_DEVICE T value() const { return sum_ - offset; }
  __ROSEHIP_DEVICE Bits<T> lowBits() const { return bitsOf(sum_) - 2 * Format<T>::bias; }

  // x * 2^value, in two steps, which reach past both ends of the normal range and round once.
  __ROSEHIP_DEVICE T scale(T x) const {
    const Bits<T> both = bitsOf(sum_), first = both >> 1;
    return x * withExponentBits<T>(first) * withExponentBits<T>(both - first);
  }

 private:
  // Includes the exponent biases of both steps of `scale`.
  static constexpr T offset = T(1.5) * Format<T>::wholeNumbers + 2 * Format<T>::bias;
  T sum_;
};

}  // namespace rosehip::math
