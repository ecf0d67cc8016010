// Exponential and hyperbolic functions. These take the place of OCML's, for OCML's other functions too.
#include "math_kernels.h"

using namespace rosehip::math;

// The hardware's exp2, which on the CPU is within 1 ULP.
INTRINSIC(float, exp2_f32)(float x) {
  if (!__rosehip_on_cpu()) return __builtin_exp2f(x);
  x = clamp(x, -151.0f, 129.0f);
  const Rounded<float> n(x, 1.0f);
  // 2^-28 for |r| <= 1/2.
  return n.scale(polynomial(x - n.value(), 1.0f, 0.693147182f, 0.240226477f, 0.0555035956f, 0.00961850118f,
                            0.00133909797f, 0.000153286295f));
}

MATH_ENTRY float __ocml_exp2_f32(float x) { return __builtin_exp2f(x); }

// factor * e^x, for a power of two that may bring the result back into range.
static __ROSEHIP_DEVICE float scaledExp(float x, float factor) {
  x = clamp(x, -105.0f, 90.0f);
  const Rounded<float> n(x, kLog2EF.high);
  const float r = fused(n.value(), -kLn2F.low, fused(n.value(), -kLn2F.high, x));
  // 2^-28 for |r| <= ln(2) / 2.
  const float tail = polynomial(r, 0.49999994f, 0.166665196f, 0.04166824f, 0.0083688274f, 0.00138230389f);
  return n.scale(factor * polynomial(r, 1.0f, 1.0f, tail));
}

MATH_ENTRY float __ocml_exp_f32(float x) { return scaledExp(x, 1); }

MATH_ENTRY float __ocml_cosh_f32(float x) {
  const float half = scaledExp(magnitude(x), 0.5f);
  return half + 0.25f / half;
}

MATH_ENTRY float __ocml_sinh_f32(float x) {
  const float size = magnitude(x), square = x * x, half = scaledExp(size, 0.5f);
  // Taylor's series, within 2^-32 for |x| <= 1.
  const float tail = polynomial(square, 1 / 6.0f, 1 / 120.0f, 1 / 5040.0f, 1 / 362880.0f, 1 / 39916800.0f);
  return __builtin_copysignf(size < 1 ? fused(size * square, tail, size) : half - 0.25f / half, x);
}

MATH_ENTRY double __ocml_exp2_f64(double x) {
  x = clamp(x, -1076.0, 1025.0);
  const Rounded<double> n(x, 1.0);
  // 2^-57 for |r| <= 1/2.
  return n.scale(polynomial(x - n.value(), 1.0, 0.6931471805599453, 0.2402265069591011, 0.055504108664821736,
                            0.00961812910760067, 0.0013333558146541215, 0.00015403530450071857,
                            1.5252733640307674e-05, 1.3215438370872711e-06, 1.0178157008925094e-07,
                            7.073306309448946e-09, 4.4393609383335883e-10));
}

MATH_ENTRY double __ocml_exp_f64(double x) {
  x = clamp(x, -746.0, 710.0);
  const Rounded<double> n(x, kLog2E.high);
  const double r = fused(n.value(), -kLn2.low, fused(n.value(), -kLn2.high, x));
  return n.scale(polynomial(r, 1.0, 1.0, expTail(r)));
}

// (e^r - 1 - r) / r^2 for |r| <= ln(2) / 2. The errors in e^r - 1 are 2^-31 and 2^-61.
static __ROSEHIP_DEVICE float expm1Tail(float r) {
  return polynomial(r, 0.5f, 0.166666657f, 0.0416664891f, 0.00833355542f, 0.00139327045f, 0.000197530797f);
}

static __ROSEHIP_DEVICE double expm1Tail(double r) {
  return polynomial(r, 0.5, 0.16666666666666677, 0.04166666666666662, 0.008333333333321445, 0.00138888888889143,
                    0.00019841269886567662, 2.480158725666792e-05, 2.7557243775895417e-06, 2.755733674924626e-07,
                    2.5109187454132238e-08, 2.0894377169754906e-09);
}

// Sums half of 2^n (1 + r + ...) - 1, since 2^n itself may overflow. The leading terms add up exactly.
template <class T> static __ROSEHIP_DEVICE T expMinusOne(T x, T overflows, T log2E, Extended<T> ln2) {
  const T clamped = clamp(x, T(-40), overflows);
  const Rounded<T> n(clamped, log2E);
  const T high = fused(n.value(), -ln2.high, clamped), low = n.value() * -ln2.low, r = high + low;
  const T halfPower = withExponentBits<T>(n.lowBits() + Format<T>::bias - 1);
  const Extended<T> linear = exactSum(halfPower - T(0.5), halfPower * high);
  const T half = linear.high + fused(halfPower, fused(r * r, expm1Tail(r), low), linear.low);
  return magnitude(x) < T(0x1p-60) ? x : 2 * half;
}

MATH_ENTRY float __ocml_expm1_f32(float x) { return expMinusOne(x, 89.0f, kLog2EF.high, kLn2F); }
MATH_ENTRY double __ocml_expm1_f64(double x) { return expMinusOne(x, 710.0, kLog2E.high, kLn2); }

// (e^x + sign * e^-x) / 2 for x >= 0. The leading terms of e^x stay apart, so that only the last sum rounds.
static __ROSEHIP_DEVICE double hyperbolic(double x, double sign) {
  x = x > 711 ? 711 : x;
  const Rounded<double> n(x, kLog2E.high);
  const double high = fused(n.value(), -kLn2.high, x), low = n.value() * -kLn2.low, r = high + low;
  const Extended<double> linear = exactSum(1.0, high);
  const double rest = linear.low + fused(r * r, expTail(r), low);
  const double weight = x < 40 ? withExponentBits<double>(Format<double>::bias - 2 * n.lowBits()) : 0;
  return n.scale(0.5 * (linear.high + (rest + sign * weight / (linear.high + rest))));
}

MATH_ENTRY double __ocml_cosh_f64(double x) { return hyperbolic(magnitude(x), 1); }

MATH_ENTRY double __ocml_sinh_f64(double x) {
  const double size = magnitude(x), square = x * x;
  // 2^-61 for |x| <= 1.
  const double tail = polynomial(square, 0.16666666666666669, 0.008333333333332917, 0.00019841269841587618,
                                 2.7557319109017526e-06, 2.505213059834016e-08, 1.6056692052775312e-10,
                                 7.775582753491034e-13);
  return __builtin_copysign(size < 1 ? fused(size * square, tail, size) : hyperbolic(size, -1), x);
}

MATH_ENTRY double __ocml_tanh_f64(double x) {
  const double size = magnitude(x), square = x * x;
  // 2^-59 for |x| <= 3/4.
  const double tail = polynomial(square, -0.3333333333333327, 0.1333333333332447, -0.05396825396386136,
                                 0.021869488426058105, -0.008863233896422693, 0.003592112400750445,
                                 -0.0014557327632523682, 0.0005895652006350056, -0.00023763453954523086,
                                 9.346740752750614e-05, -3.3643615121813406e-05, 9.509160600224493e-06,
                                 -1.4903280398277338e-06);
  const double near = fused(size * square, tail, size);
  const double far = 1 - 2 / (__ocml_exp_f64(2 * size) + 1);
  return __builtin_copysign(size < 0.75 ? near : far, x);
}
