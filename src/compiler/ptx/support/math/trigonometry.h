// Circular functions and their inverses. sinf, cosf and tanf are all AMD's, so that they agree as they do there.
#pragma once
#include "tools.h"

// Each part is rounded down, so that the sign of a zero survives the reduction.
template <class T> HELPER constexpr T halfPi(int part) {
  constexpr double kDoubles[] = {1.5707963267948966, 6.123233995736765e-17, 1.0828566739219139e-32};
  constexpr float kFloats[] = {1.5707963f, 7.5497894e-08f, 5.3903025e-15f};
  return isDouble<T> ? kDoubles[part] : kFloats[part];
}
constexpr double kTwoOverPi = 0.6366197723675814;

HELPER double lessQuarterTurns(double x, double turns) {
  return fused(turns, -halfPi<double>(2), fused(turns, -halfPi<double>(1), fused(turns, -halfPi<double>(0), x)));
}

// A choice between two numbers that have no low word.
template <class T> HELPER T either(bool isFirst, T first, T second) {
  return withHighWord(T(0), isFirst ? highWord(first) : highWord(second));
}

// Negates x if the lowest bit of `parity` is set.
HELPER double negatedIfOdd(double x, unsigned parity) { return withHighWord(x, highWord(x) ^ parity << 31); }

// (sin(a) - a) / a^3 and (cos(a) - 1) / a^2 for |a| <= pi / 4. Loading one row costs less than computing both.
using Pair = double __attribute__((ext_vector_type(2)));
static const __attribute__((address_space(1))) Pair kSineTails[2][3] = {
    {{-0.1666666666666663, 0.008333333333321959}, {-0.00019841269829460776, 2.7557313569551075e-06},
     {-2.5050738372556225e-08, 1.589561815507068e-10}},
    {{-0.5, 0.04166666666666662}, {-0.0013888888888878702, 2.480158729275181e-05},
     {-2.75573153914661e-07, 2.0875875311602194e-09}}};
constexpr double kLastOfCosine = -1.1367989882771212e-11;

// sin(x + quarterTurns * pi / 2).
HELPER double sine(double x, int quarterTurns) {
  const Rounded n(x, kTwoOverPi);
  const unsigned quadrant = n.lowBits + quarterTurns;
  const double angle = lessQuarterTurns(x, n.value), square = angle * angle, head = quadrant & 1 ? 1 : angle;
  const auto* const row = kSineTails[quadrant & 1];
  const double tail = polynomial(square, row[0].x, row[0].y, row[1].x, row[1].y, row[2].x, row[2].y,
                                 either(quadrant & 1, kLastOfCosine, 0.0));
  return negatedIfOdd(fused(fused(square, head, 0.0), tail, head), quadrant >> 1);  // Adding zero keeps sin(-0).
}

ORDINARILY(double, ocml_sin_f64, isBelow(x, 0x1p30), sine(x, 0))
ORDINARILY(double, ocml_cos_f64, isBelow(x, 0x1p30), sine(x, 1))

// Nine terms of Lambert's continued fraction, as odd / even.
HELPER double tangent(double x) {
  const Rounded n(x, kTwoOverPi);
  // The rest of pi / 2, cut so that the first part's product with 20 bits of turns is exact.
  constexpr double kShort = 6.12323399538461e-17, kLast = 3.5215598651832e-27;
  const double exact = fused(n.value, -halfPi<double>(0), x), angle = fused(n.value, -kShort, exact);
  const double lost = fused(n.value, -kLast, fused(n.value, -kShort, exact - angle));
  constexpr double kUnit = 34459425;
  const double square = angle * angle;
  const double oddTail = polynomial(square, -4729725 / kUnit, 135135 / kUnit, -990 / kUnit, 1 / kUnit);
  const double evenTail = polynomial(square, -16216200 / kUnit, 945945 / kUnit, -13860 / kUnit, 45 / kUnit);
  const double evenLost = fused(fused(angle, angle, -square), -0.3125, -lost * angle);  // Mends the square's rounding.
  const double oddRest = fused(angle * square, oddTail, lost), evenRest = fused(square, evenTail, evenLost);

  // The division's remainder comes from the unrounded sums.
  const bool isTurned = n.lowBits & 1;
  const double over = isTurned ? 1 : angle, overRest = isTurned ? evenRest : oddRest;
  const double under = isTurned ? angle : 1, underRest = isTurned ? oddRest : evenRest;
  const double inverse = roughReciprocal(under + underRest), guess = (over + overRest) * inverse;
  const double remainder = fused(-guess, under, over) + fused(-guess, underRest, overRest);
  return negatedIfOdd(fused(remainder, inverse, guess), n.lowBits);
}

extern "C" double __rosehip_tan_f64(double);
__attribute__((noinline, cold, const)) static double generalTangent(double x) { return __rosehip_tan_f64(x); }
REPLACE(double, quick_tan_f64)(double x) {
  return __builtin_expect(isBelow(x, 0x1p20) && !isBelow(x, 0x1p-900), 1) ? tangent(x) : generalTangent(x);
}

// The angle of a point with y >= 0, which is first turned by eighths of a circle towards the x axis.
HELPER double angleOf(double y, double x, bool isLeft) {
  const bool isSteep = y > 2 * x, isFlat = y < 0.5 * x;
  const double along = either(isSteep, 0.0, 1.0), across = either(isFlat, 0.0, 1.0);
  const double slope = quotient(fused(y, along, -x * across), fused(y, across, x * along)), square = slope * slope;
  const double tail = polynomial(square, -0.33333333333332926, 0.1999999999989412, -0.1428571427581941,
                                 0.11111110640309292, -0.09090895838867828, 0.07692068344361053, -0.06663759345511826,
                                 0.05857980251312256, -0.051206886768341064, 0.0418303906917572, -0.02738247811794281,
                                 0.010082058608531952);
  const double turned = isSteep ? 1 : either(isFlat, 0.0, 0.5), quarters = isLeft ? 2 - turned : turned;
  const double rest = negatedIfOdd(fused(slope * square, tail, slope), isLeft);
  return fused(quarters, halfPi<double>(0), fused(quarters, halfPi<double>(1), rest));
}

ORDINARILY(double, ocml_atan_f64, isBelow(x, 0x1p1000), withSignOf(angleOf(magnitude(x), 1, false), x))

extern "C" double __ocml_atan2_f64(double, double);
__attribute__((noinline, cold, const)) static double generalAngle(double y, double x) { return __ocml_atan2_f64(y, x); }
REPLACE(double, quick_ocml_atan2_f64)(double y, double x) {
  const bool isOrdinary = isWithin(magnitude(x) + magnitude(y), 0x1p-50, 0x1p1000) && (y == 0 || !isBelow(y, 0x1p-900));
  if (__builtin_expect(!isOrdinary, 0)) return generalAngle(y, x);
  return withSignOf(angleOf(magnitude(y), magnitude(x), int(highWord(x)) < 0), y);
}

// (asin(s) - s) / s^3 for s <= 1/2.
HELPER float asinTail(float square) {
  return polynomial(square, 0.16666752f, 0.07495334f, 0.04546455f, 0.024211599f, 0.042108715f);
}
HELPER double asinTail(double square) {
  return polynomial(square, 0.16666666666665406, 0.07500000000331832, 0.04464285683491583, 0.030381958819421837,
                    0.02237176618898983, 0.017359578524342823, 0.01388649425244967, 0.012160949409008026,
                    0.006563503295183182, 0.019431903958320618, -0.016074687242507935, 0.03181099891662598);
}

// quarters * pi / 2 + factor * asin(s).
template <class T> HELPER T plusArcSine(T quarters, T factor, T s, T square) {
  const T scaled = factor * s;
  return fused(quarters, halfPi<T>(0), scaled + fused(scaled * square, asinTail(square), quarters * halfPi<T>(1)));
}

// quarters * pi / 2 + factor * acos(|x|) / 2, for |x| >= 1/2.
template <class T> HELPER T plusHalfArcCosine(T quarters, T factor, T x) {
  const T square = fused(magnitude(x), T(-0.5), T(0.5));
  return plusArcSine(quarters, factor, root(square), square);
}

template <class T> HELPER T arcSine(T x) {
  if (isBelow(x, T(0.5))) return fused(x * x * x, asinTail(x * x), x);
  return withSignOf(plusHalfArcCosine<T>(1, -2, x), x);
}

template <class T> HELPER T arcCosine(T x) {
  if (isBelow(x, T(0.5))) return plusArcSine<T>(1, -1, x, x * x);
  const bool isLeft = int(highWord(x)) < 0;
  return plusHalfArcCosine(either<T>(isLeft, 2, 0), either<T>(isLeft, -2, 2), x);
}

REPLACE(float, quick_ocml_asin_f32)(float x) { return arcSine(x); }
REPLACE(double, quick_ocml_asin_f64)(double x) { return arcSine(x); }
REPLACE(float, quick_ocml_acos_f32)(float x) { return arcCosine(x); }
REPLACE(double, quick_ocml_acos_f64)(double x) { return arcCosine(x); }
