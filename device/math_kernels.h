// The steps that the exponentials, the logarithms and pow share.
#pragma once
#include "math_tools.h"

namespace rosehip::math {

constexpr Extended<float> kLn2F = {0.693147182f, -1.90465421e-09f};
constexpr Extended<float> kLog2EF = {1.44269502f, 1.92596303e-08f};
constexpr Extended<double> kLn2 = {0.6931471805599453, 2.3190468138462996e-17};
constexpr Extended<double> kLog2E = {1.4426950408889634, 2.0355273740931033e-17};
// ln 2 with a short high part, whose product with any exponent is exact.
constexpr Extended<double> kLn2Short = {0.6931471805592082, 7.371002565167799e-13};

// (e^r - 1 - r) / r^2 for |r| <= ln(2) / 2. The error in e^r is 2^-57.
__ROSEHIP_DEVICE double expTail(double r) {
  return polynomial(r, 0.5000000000000011, 0.16666666666666421, 0.04166666666652658, 0.008333333333488518,
                    0.0013888888944514049, 0.0001984126951998117, 2.480149221456457e-05, 2.7557573878790407e-06,
                    2.7630557546706763e-07, 2.5004191923690294e-08);
}

// A positive, finite x is (1 + offset) * 2^exponent, with 1 + offset between sqrt(1/2) and sqrt(2).
template <class T> struct NearOne {
  T offset;
  T exponent;
};

template <class T> __ROSEHIP_DEVICE NearOne<T> splitNearOne(T x) {
  using F = Format<T>;
  constexpr Bits<T> lowest = bitsOf(static_cast<T>(0.70710678118654752));
  const bool subnormal = x < F::smallestNormal;
  const Bits<T> shifted = bitsOf(subnormal ? x * F::wholeNumbers : x) + (bitsOf(T(1)) - lowest);
  const T biased = bitCast<T>(shifted >> F::fractionBits | bitsOf(F::wholeNumbers));
  const T bias = F::wholeNumbers + F::bias;
  return {bitCast<T>((shifted & F::fractionMask) + lowest) - 1, biased - (subnormal ? bias + F::fractionBits : bias)};
}

// Gives `logarithm` if x is positive and finite, and otherwise what any logarithm of x is.
template <class T> __ROSEHIP_DEVICE T logarithmOrLimit(T x, T logarithm) {
  const T limit = x == 0 ? -Format<T>::infinity : T{Format<T>::notANumber};
  const T positive = x < Format<T>::infinity ? logarithm : x;
  return x > 0 ? positive : limit;
}

}  // namespace rosehip::math
