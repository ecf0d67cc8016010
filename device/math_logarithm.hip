// The logarithms. OCML's rest on a hardware logarithm that is accurate near 1, which NVIDIA's is not.
#include "math_kernels.h"

using namespace rosehip::math;

namespace {

constexpr Extended<float> kLog10EF = {0.434294492f, -1.010305e-08f};
constexpr Extended<float> kLog10Of2F = {0.30103001f, -1.43209888e-08f};
constexpr Extended<double> kLog10E = {0.4342944819032518, 1.098319650216765e-17};
constexpr Extended<double> kLog10Of2 = {0.3010299956639812, -2.8037281277851704e-18};

// (ln(1 + f) - f) / f^2. The error in the logarithm is 2^-27.
__ROSEHIP_DEVICE float curvature(float f) {
  return polynomial(f, -0.499999881f, 0.333333254f, -0.250016004f, 0.200019985f, -0.166087553f, 0.141812235f,
                    -0.132448107f, 0.129086256f, -0.0762271583f);
}

// ln(1 + f) - f.
__ROSEHIP_DEVICE float logTail(float f) { return f * f * curvature(f); }

// The same, from ln(1 + f) = 2 atanh(s), where 2s = f - sf. The error is 2^-59.
__ROSEHIP_DEVICE double logTail(double f) {
  const double s = f / (2 + f), square = s * s, half = 0.5 * f;
  const double series = polynomial(square, 0.6666666666666734, 0.39999999999416663, 0.28571428742025845,
                                   0.22222198604805055, 0.18183562892923705, 0.1531408303240651, 0.1479565873160641);
  return fused(-half, f, s * fused(square, series, half * f));
}

template <class T> __ROSEHIP_DEVICE T binaryLogarithm(T x, Extended<T> ofE) {
  const auto [f, exponent] = splitNearOne(x);
  return logarithmOrLimit(x, exponent + fused(f, ofE.high, fused(logTail(f), ofE.high, f * ofE.low)));
}

template <class T> __ROSEHIP_DEVICE T decimalLogarithm(T x, Extended<T> ofE, Extended<T> ofTwo) {
  const auto [f, exponent] = splitNearOne(x);
  const T small = fused(logTail(f), ofE.high, fused(f, ofE.low, exponent * ofTwo.low));
  return logarithmOrLimit(x, fused(exponent, ofTwo.high, fused(f, ofE.high, small)));
}

// Corrects the logarithm of the rounded sum by what the rounding lost.
template <class T> __ROSEHIP_DEVICE T logarithmOfOnePlus(T x, Extended<T> ln2) {
  const T sum = 1 + x, lost = (x - (sum - 1)) / sum;
  const auto [f, exponent] = splitNearOne(sum);
  const T small = logTail(f) + fused(exponent, ln2.low, lost);
  return __builtin_elementwise_copysign(logarithmOrLimit(sum, fused(exponent, ln2.high, f + small)), x);
}

}  // namespace

MATH_ENTRY float __ocml_log_f32(float x) {
  const auto [f, exponent] = splitNearOne(x);
  return logarithmOrLimit(x, fused(exponent, kLn2F.high, fused(f * curvature(f), f, f)));
}

MATH_ENTRY double __ocml_log_f64(double x) {
  const auto [f, exponent] = splitNearOne(x);
  return logarithmOrLimit(x, fused(exponent, kLn2.high, f + fused(exponent, kLn2.low, logTail(f))));
}

MATH_ENTRY float __ocml_log1p_f32(float x) { return logarithmOfOnePlus(x, kLn2F); }
MATH_ENTRY double __ocml_log1p_f64(double x) { return logarithmOfOnePlus(x, kLn2); }
MATH_ENTRY float __ocml_log2_f32(float x) { return binaryLogarithm(x, kLog2EF); }
MATH_ENTRY double __ocml_log2_f64(double x) { return binaryLogarithm(x, kLog2E); }
MATH_ENTRY float __ocml_log10_f32(float x) { return decimalLogarithm(x, kLog10EF, kLog10Of2F); }
MATH_ENTRY double __ocml_log10_f64(double x) { return decimalLogarithm(x, kLog10E, kLog10Of2); }

// The hardware's logarithms.
INTRINSIC(float, log2_f32)(float x) {
  return __rosehip_on_cpu() ? __ocml_log2_f32(x) : __builtin_log2f(x);
}

INTRINSIC(float, log_f32)(float x) {
  return __rosehip_on_cpu() ? __ocml_log_f32(x) : __builtin_log2f(x) * kLn2F.high;
}

INTRINSIC(float, log10_f32)(float x) {
  return __rosehip_on_cpu() ? __ocml_log10_f32(x) : __builtin_log2f(x) * kLog10Of2F.high;
}
