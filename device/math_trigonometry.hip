// sin, cos and tan. Huge arguments take a branch, which a warp skips unless one of its lanes needs it.
#include "math_tools.h"

using namespace rosehip::math;

extern "C" __device__ double __ocml_tan_f64(double);
extern "C" __device__ double __ocml_sincos_f64(double, __attribute__((address_space(5))) double* cosine);

namespace {

constexpr float kFloatLimit = 1 << 17;
constexpr double kDoubleLimit = 1 << 30;
constexpr double kTwoOverPi = 0.6366197723675814;
constexpr double kHalfPi[] = {1.5707963267948966, 6.123233995736766e-17, -1.4973849048591698e-33};

// sin(x + quarterTurns * pi / 2) is sin(angle), negated if halfTurns is odd.
struct Reduced {
  float angle;
  unsigned halfTurns;
};

template <int QuarterTurns> __ROSEHIP_DEVICE Reduced reduce(float x) {
  constexpr float inversePi = 0.318309873f;
  const Rounded<float> n = QuarterTurns == 0 ? Rounded(x, inversePi) : Rounded(fused(x, inversePi, 0.5f), 1.0f);
  const float turns = QuarterTurns == 0 ? n.value() : n.value() - 0.5f;
  const float angle = fused(turns, 3.43024902e-15f, fused(turns, 8.74227766e-08f, fused(turns, -3.14159274f, x)));
  return {angle, n.lowBits()};
}

// Multiplies by 1 / pi, 28 bits at a time. Each product is exact, and so is dropping its whole part.
template <int QuarterTurns> __ROSEHIP_DEVICE Reduced reduceHuge(float x) {
  constexpr double inversePi[] = {0.31830988451838493,   1.6654057369280828e-09, 1.138005023905068e-18,
                                  1.2634130094501411e-26, 8.341433828509763e-35,  5.794356641444275e-44,
                                  3.526979587202148e-52};
  double fraction = 0.5 * QuarterTurns, halfTurns = 0;
#pragma unroll
  for (int i = 0; i < 7; i++) {
    const double product = x * inversePi[i];
    fraction += fused(nearestWhole(0.5 * product), -2.0, product);
    const double whole = nearestWhole(fraction);
    fraction -= whole;
    halfTurns += whole;
  }
  return {static_cast<float>(fraction * 3.141592653589793), Rounded(static_cast<float>(halfTurns), 1.0f).lowBits()};
}

// 2^-27 for |angle| <= pi / 2. Rounding may carry the sum past 1, where a caller's acos would fail.
__ROSEHIP_DEVICE float sineOf(Reduced reduced) {
  const float angle = reduced.angle, square = angle * angle;
  const float tail = polynomial(square, -0.166666582f, 0.00833303388f, -0.00019807303f, 2.60079401e-06f);
  return negatedIfOdd(clamp(fused(square * tail, angle, angle), -1.0f, 1.0f), reduced.halfTurns);
}

template <int QuarterTurns> __ROSEHIP_DEVICE float sine(float x) {
  Reduced reduced = reduce<QuarterTurns>(x);
  if (__builtin_expect(magnitude(x) > kFloatLimit, 0)) reduced = reduceHuge<QuarterTurns>(x);
  return QuarterTurns == 0 && x == 0 ? x : sineOf(reduced);
}

// Like the hardware's, this loses accuracy as x grows, but stays between -1 and 1.
template <int QuarterTurns> __ROSEHIP_DEVICE float quickSine(float x) { return sineOf(reduce<QuarterTurns>(x)); }

template <int QuarterTurns> __device__ __attribute__((noinline, cold, const)) double hugeSine(double x) {
  double cosine;
  const double sine = __ocml_sincos_f64(x, (__attribute__((address_space(5))) double*)&cosine);
  return QuarterTurns == 0 ? sine : cosine;
}

template <int QuarterTurns> __ROSEHIP_DEVICE double sine(double x) {
  const Rounded<double> n(x, kTwoOverPi);
  const double angle = fused(n.value(), -kHalfPi[2], fused(n.value(), -kHalfPi[1], fused(n.value(), -kHalfPi[0], x)));

  // 2^-58 and 2^-64 for |angle| <= pi / 4.
  const double square = angle * angle;
  const double tail = polynomial(square, -0.16666666666666632, 0.008333333333322457, -0.00019841269829814955,
                                 2.7557313688037127e-06, -2.5050756770266674e-08, 1.5896684046840762e-10);
  const double odd = fused(square * tail, angle, angle);
  const double even = polynomial(square, 1.0, -0.5, 0.0416666666666666, -0.0013888888888874446, 2.4801587289640254e-05,
                                 -2.7557314388760513e-07, 2.087572724092053e-09, -1.1359811829904169e-11);

  const Bits<double> quadrant = n.lowBits() + QuarterTurns;
  double result = negatedIfOdd((quadrant & 1) != 0 ? even : odd, quadrant >> 1);
  if (__builtin_expect(magnitude(x) > kDoubleLimit, 0)) result = hugeSine<QuarterTurns>(x);
  return QuarterTurns == 0 && x == 0 ? x : result;
}

__device__ __attribute__((noinline, cold, const)) double hugeTangent(double x) { return __ocml_tan_f64(x); }

__ROSEHIP_DEVICE double tangent(double x) {
  const Rounded<double> n(x, kTwoOverPi);
  const Extended<double> second = exactProduct(n.value(), -kHalfPi[1]);
  // The first term is exact and has no low bits, so this sum is exact even where that term is the smaller.
  const auto [angle, lost] = exactSum(fused(n.value(), -kHalfPi[0], x), second.high);
  const double angleLow = fused(n.value(), -kHalfPi[2], lost + second.low);

  // Nine terms of Lambert's continued fraction, as odd / even. They are within 2^-59 for |angle| <= pi / 4.
  constexpr double unit = 34459425;
  const double square = angle * angle;
  const double oddTail = angle * square * polynomial(square, -4729725 / unit, 135135 / unit, -990 / unit, 1 / unit);
  const double evenTail = square * polynomial(square, -16216200 / unit, 945945 / unit, -13860 / unit, 45 / unit);
  const Extended<double> odd = exactSum(angle, fused(angleLow, 1 + evenTail, oddTail));
  const Extended<double> even = exactSum(1.0, fused(-angleLow, angle, evenTail));

  // An odd number of quarter turns gives minus the reciprocal.
  const bool isTurned = (n.lowBits() & 1) != 0;
  const Extended<double> over = isTurned ? even : odd, under = isTurned ? odd : even;
  const double reciprocal = 1 / under.high, quotient = over.high * reciprocal;
  const double rest = fused(-quotient, under.high, over.high) + fused(-quotient, under.low, over.low);
  double result = negatedIfOdd(fused(rest, reciprocal, quotient), n.lowBits());
  if (__builtin_expect(magnitude(x) > kDoubleLimit, 0)) result = hugeTangent(x);
  return x == 0 ? x : result;
}

}  // namespace

MATH_ENTRY float __ocml_sin_f32(float x) { return sine<0>(x); }
MATH_ENTRY float __ocml_cos_f32(float x) { return sine<1>(x); }
MATH_ENTRY double __ocml_sin_f64(double x) { return sine<0>(x); }
MATH_ENTRY double __ocml_cos_f64(double x) { return sine<1>(x); }
MATH_ENTRY double __rosehip_tan_f64(double x) { return tangent(x); }

INTRINSIC(float, sin_f32)(float x) { return __rosehip_on_cpu() ? quickSine<0>(x) : __builtin_sinf(x); }
INTRINSIC(float, cos_f32)(float x) { return __rosehip_on_cpu() ? quickSine<1>(x) : __builtin_cosf(x); }
