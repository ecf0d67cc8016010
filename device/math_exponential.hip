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
