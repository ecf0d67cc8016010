// pow. The logarithm needs about ten more bits than the result, which OCML gets at several times this cost.
#include "math_kernels.h"

using namespace rosehip::math;

namespace {

// x^y for x >= 0, in double precision.
__ROSEHIP_DEVICE float positivePower(float x, double y) {
  const auto [offset, exponent] = splitNearOne(x);
  const double f = offset, s = f / (2 + f);
  // log2(1 + f) / s, within 2^-37.
  const double series = polynomial(s * s, 2.885390081790069, 0.9617966733121123, 0.5770835916461495,
                                   0.4116723175921701, 0.3407372877730233);
  const double power = clamp(y * fused(s, series, double{logarithmOrLimit(x, exponent)}), -160.0, 130.0);
  const Rounded<double> n(power, 1.0);
  // 2^-34 for |r| <= 1/2.
  const double fraction = polynomial(power - n.value(), 1.0, 0.6931471807049387, 0.24022651067234022,
                                     0.05550410364184533, 0.009618038034687713, 0.0013333936677125929,
                                     0.00015466787782176673, 1.5195761988718877e-05);
  return static_cast<float>(fraction * withExponentBits<double>(n.lowBits() + Format<double>::bias));
}

// ln x = exponent ln 2 + 2s + (2/3) s^3 + ..., within 2^-63. Only these three terms need low parts.
__ROSEHIP_DEVICE Extended<double> extendedLog(double x) {
  constexpr Extended<double> twoThirds = {0.6666666666666666, 3.700743415417188e-17};
  const auto [f, exponent] = splitNearOne(x);
  const double reciprocal = 1 / (2 + f), s = f * reciprocal;
  const double sLow = reciprocal * fused(-s, f, fused(-2.0, s, f));

  const auto [square, squareLow] = exactProduct(s, s);
  const auto [cube, cubeLow] = exactProduct(square, s);
  const auto [third, thirdLow] = exactProduct(cube, twoThirds.high);
  const double series = polynomial(square, 0.40000000000002256, 0.28571428570099644, 0.22222222519904347,
                                   0.1818178436920919, 0.1538675721681159, 0.13256820779145947, 0.1319629758633587);

  const Extended<double> first = exactSum(exponent * kLn2Short.high, 2 * s);
  const Extended<double> second = exactSum(first.high, third);
  double low = fused(fused(squareLow, s, cubeLow), twoThirds.high, thirdLow);
  low = fused(sLow, polynomial(square, 2.0, 2.0, 2.0), low);
  low = fused(exponent, kLn2Short.low, low + (first.low + second.low));
  return exactSum(second.high, fused(cube, fused(square, series, twoThirds.low), low));
}

// Rounds only once at the end, so that a power that is exactly a double comes out exactly.
__ROSEHIP_DEVICE double positivePower(double x, double y) {
  const Extended<double> log = extendedLog(x);
  const auto [unclamped, productLow] = exactProduct(y, logarithmOrLimit(x, log.high));
  const double power = clamp(unclamped, -746.0, 710.0);
  const double powerLow = power == unclamped ? fused(y, log.low, productLow) : 0;

  const Rounded<double> n(power, kLog2E.high);
  const double high = fused(n.value(), -kLn2.high, power), low = fused(n.value(), -kLn2.low, powerLow);
  const double r = high + low;
  const Extended<double> linear = exactSum(1.0, high);
  return n.scale(linear.high + (linear.low + fused(r * r, expTail(r), low)));
}

// Adds the sign and C's special cases.
template <class T> __ROSEHIP_DEVICE T power(T x, double y, bool yIsZero, bool yIsWhole, bool yIsOdd) {
  const T size = magnitude(x);
  const T positive = positivePower(size, y);
  const bool isOne = yIsZero | (x == 1) | ((size == 1) & yIsWhole);
  const T unsignedPower = isOne ? 1 : positive;
  const bool isComplex = (x < 0) & (size < Format<T>::infinity) & !yIsWhole;
  const T result = __builtin_elementwise_copysign(unsignedPower, yIsOdd ? x : T(0));
  return isComplex ? T{Format<T>::notANumber} : result;
}

template <class T> __ROSEHIP_DEVICE T realPower(T x, T y) {
  const T half = y / 2;
  const bool whole = nearestWhole(y) == y;
  return power(x, y, y == 0, whole, whole & (nearestWhole(half) != half));
}

template <class T> __ROSEHIP_DEVICE T wholePower(T x, int n) { return power(x, n, n == 0, true, n & 1); }

}  // namespace

// Doubles are slow on consumer GPUs, but OCML's float forms are up to 3 ULP off on NVIDIA's hardware.
MATH_ENTRY float __rosehip_pow_f32(float x, float y) { return realPower(x, y); }
MATH_ENTRY float __rosehip_pown_f32(float x, int n) { return wholePower(x, n); }
MATH_ENTRY double __rosehip_pow_f64(double x, double y) { return realPower(x, y); }
MATH_ENTRY double __rosehip_pown_f64(double x, int n) { return wholePower(x, n); }
