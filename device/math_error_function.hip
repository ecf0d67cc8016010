// erf and its inverse. OCML's branch by interval, and a warp would run every branch.
#include "math_tools.h"

using namespace rosehip::math;

extern "C" __device__ double __ocml_exp_f64(double);
extern "C" __device__ float __ocml_log2_f32(float);

MATH_ENTRY float __ocml_erf_f32(float x) {
  const float size = magnitude(x);
  // erf(x) / x - 1, within 2^-28 for |x| <= 1.
  const float tail = polynomial(x * x, 0.128379166f, -0.37612626f, 0.112835817f, -0.0268536024f, 0.00518786814f,
                                -0.000800588925f, 7.83917931e-05f);
  // log2 erfc(x) for 1 <= x <= 4, past which erf is 1. The error in erf is 2^-27.
  const float logOfRest = polynomial(clamp(size - 1, 0.0f, 3.0f), -2.66841674f, -3.80722189f, -1.21639395f,
                                     -0.0597355776f, 0.0140167642f, -0.00243393146f, 0.000211556049f);
  const float far = 1 - __builtin_exp2f(logOfRest);
  return __builtin_copysignf(size < 1 ? fused(size, tail, size) : far, x);
}

MATH_ENTRY double __ocml_erf_f64(double x) {
  const double size = magnitude(x);
  // erf(x) / x - 1, within 2^-56 for |x| <= 1.
  const double tail = polynomial(x * x, 0.12837916709551256, -0.37612638903183415, 0.11283791670940609,
                                 -0.026866170642597657, 0.005223977602220636, -0.000854832575418,
                                 0.0001205528862639898, -1.4924621895707531e-05, 1.6446066546160158e-06,
                                 -1.6198499259259375e-07, 1.3678502446672614e-08, -7.721073579092026e-10);
  // ln erfc(x) for 1 <= x <= 6, past which erf is 1. The error in erf is 2^-56.
  const double logOfRest = polynomial(
      clamp(size - 1, 0.0, 5.0), -1.8496055099332482, -2.638967514234783, -0.8431072563591707, -0.0415610980288378,
      0.010033825211420808, -0.001977901387240106, 0.00023731703676625718, 2.6294863744262586e-05,
      -2.719643613508319e-05, 9.668179832035652e-06, -2.1289785727045138e-06, 2.0279062341147576e-07,
      5.90230338374048e-08, -3.375664283491823e-08, 8.61126129422462e-09, -1.334628243292611e-09,
      1.208748179811486e-10, -4.934410362488192e-12);
  const double far = 1 - __ocml_exp_f64(logOfRest);
  return __builtin_copysign(size < 1 ? fused(size, tail, size) : far, x);
}

// erfinv(x) / x is smooth in w = -log2(1 - x^2). Its polynomials are in doubles, since floats would miss 2 ULP.
MATH_ENTRY float __ocml_erfinv_f32(float x) {
  const float w = -__ocml_log2_f32(fused(-x, x, 1.0f));
  // 2^-27 for w <= 8, and 2^-25 from there to the last float below 1.
  const double near = polynomial(
      double{w}, 0.8862269289205966, 0.1608194915282501, 0.0055496653405075844, -0.0007793410729376351,
      -2.7610471794402633e-05, 6.164701384293628e-06, 7.539978376636785e-07, -2.143035292978955e-07,
      1.9290946772503246e-08, -8.248491733031277e-10, 1.4123960132255458e-11);
  const double far = polynomial(
      __builtin_sqrtf(w) - 4.0, 3.1645585807147874, 0.8375945731579275, 0.0031609922477129244, -0.0017663167545634633,
      0.0008918552238503462, -0.0004954927991551137, 0.00030534323265939974, -9.738660835351564e-05,
      -3.054146161047036e-05);
  return x * (w <= 8 ? near : w == Format<float>::infinity ? w : far);
}
