// rsqrt, hypot and fmod. OCML's take numbers apart with instructions that only AMD hardware has.
#include "math_tools.h"

using namespace rosehip::math;

extern "C" __device__ float __ocml_fmod_f32(float, float);
extern "C" __device__ double __ocml_fmod_f64(double, double);

namespace {

// Scales by `step`, up or down, if the larger square would otherwise leave the normal range.
template <class T> __ROSEHIP_DEVICE T hypotenuse(T x, T y, T limit, T step) {
  const T a = magnitude(x), b = magnitude(y), larger = a > b ? a : b;
  const T scale = larger > limit ? 1 / step : larger < 1 / limit ? step : 1;
  const T inverse = larger > limit ? step : larger < 1 / limit ? 1 / step : 1;
  const T length = __builtin_elementwise_sqrt(fused(a * scale, a * scale, (b * scale) * (b * scale))) * inverse;
  return a == Format<T>::infinity || b == Format<T>::infinity ? T{Format<T>::infinity} : length;
}

// While the quotient is a whole number that the type holds, it is right or one too large.
template <class T> __ROSEHIP_DEVICE T remainderOf(T x, T y, T (*general)(T, T)) {
  const T a = magnitude(x), b = magnitude(y);
  const T quotient = __builtin_elementwise_trunc(a / b), rest = fused(-quotient, b, a);
  const bool isEasy = (quotient < Format<T>::wholeNumbers) & (b < Format<T>::infinity);
  if (__builtin_expect(!isEasy, 0)) return general(x, y);
  return __builtin_elementwise_copysign(rest < 0 ? rest + b : rest, x);
}

}  // namespace

MATH_ENTRY float __ocml_rsqrt_f32(float x) {
  return __rosehip_on_cpu() ? 1 / __builtin_sqrtf(x) : __builtin_amdgcn_rsqf(x);
}

MATH_ENTRY float __ocml_hypot_f32(float x, float y) { return hypotenuse(x, y, 0x1p40f, 0x1p90f); }
MATH_ENTRY double __ocml_hypot_f64(double x, double y) { return hypotenuse(x, y, 0x1p400, 0x1p700); }
MATH_ENTRY float __rosehip_fmod_f32(float x, float y) { return remainderOf(x, y, __ocml_fmod_f32); }
MATH_ENTRY double __rosehip_fmod_f64(double x, double y) { return remainderOf(x, y, __ocml_fmod_f64); }
