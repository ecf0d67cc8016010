// Math on NVIDIA's special function units.

// What the fast functions, such as __expf, are made of.
REPLACE(float, llvm_exp2_f32)(float x) { return __nvvm_ex2_approx_f(x); }
REPLACE(float, llvm_log2_f32)(float x) { return __nvvm_lg2_approx_f(x); }
REPLACE(float, llvm_sin_f32)(float x) { return __nvvm_sin_approx_f(x); }
REPLACE(float, llvm_cos_f32)(float x) { return __nvvm_cos_approx_f(x); }

// AMD's approximations, which OCML refines.
REPLACE(float, llvm_amdgcn_rcp_f32)(float x) { return __nvvm_rcp_approx_ftz_f(x); }
REPLACE(float, llvm_amdgcn_rsq_f32)(float x) { return __nvvm_rsqrt_approx_f(x); }
REPLACE(double, llvm_amdgcn_rsq_f64)(double x) { return __nvvm_rsqrt_approx_d(x); }

// These need no refining.
REPLACE(float, ocml_sqrt_f32)(float x) { return __nvvm_sqrt_rn_f(x); }
REPLACE(double, ocml_sqrt_f64)(double x) { return __nvvm_sqrt_rn_d(x); }
REPLACE(float, ocml_rsqrt_f32)(float x) { return __nvvm_rsqrt_approx_f(x); }
REPLACE(double, ocml_rsqrt_f64)(double x) { return __nvvm_rsqrt_approx_d(x); }

// Within 2 ULP: the hardware's power of two, corrected by what rounding left out of its exponent. That
// power stays finite, so a large x overflows in the correction.
REPLACE(float, quick_ocml_exp_f32)(float x) {
  constexpr float kLog2OfE = 1.44269502f, kLnOf2 = 0.693147182f, kLnOf2Rest = -1.90465421e-9f;
  x = x < -105 ? -105 : x;
  const float exponent = __builtin_fminf(x * kLog2OfE, 127.999992f);
  const float rest = __builtin_fmaf(exponent, -kLnOf2Rest, __builtin_fmaf(exponent, -kLnOf2, x));
  const float power = __nvvm_ex2_approx_f(exponent);
  return __builtin_fmaf(power, rest, power);
}

// As above, with a rest that is a power of ten.
REPLACE(float, quick_ocml_exp10_f32)(float x) {
  constexpr float kLog2Of10 = 3.32192802f, kLog10Of2 = 0.301030010f, kLog10Of2Rest = -1.43209888e-8f;
  constexpr float kLnOf10 = 2.30258512f;
  x = x < -46 ? -46 : x;
  const float exponent = __builtin_fminf(x * kLog2Of10, 127.999992f);
  const float rest = __builtin_fmaf(exponent, -kLog10Of2Rest, __builtin_fmaf(exponent, -kLog10Of2, x));
  const float power = __nvvm_ex2_approx_f(exponent);
  return __builtin_fmaf(power, rest * kLnOf10, power);
}

// Coefficients start with the constant term.
static inline float polynomial(float, float last) { return last; }
static inline float polynomial(float x, float first, float second, auto... rest) {
  return __builtin_fmaf(polynomial(x, second, rest...), x, first);
}

// Within 2 ULP. Near zero the formula with an exponential would cancel, so a minimax fit (2^-29) serves there.
REPLACE(float, quick_ocml_tanh_f32)(float x) {
  constexpr float kTwiceLog2OfE = 2.88539004f;
  const float size = __builtin_fabsf(x), square = x * x;
  const float series = polynomial(square, -0.333333164f, 0.133327201f, -0.0538945347f, 0.0214577932f, -0.0076658125f,
                                  0.00174175669f);
  const float small = __builtin_fmaf(series * square, size, size);
  const float large = __builtin_fmaf(__nvvm_rcp_approx_ftz_f(__nvvm_ex2_approx_ftz_f(size * kTwiceLog2OfE) + 1), -2, 1);
  return __builtin_copysignf(size < 0.75f ? small : large, x);
}

// Within 1 ULP, and with no division: 1 + x is (1 + offset) * 2^e, for an offset from -1/4 to 1/2.
REPLACE(float, quick_ocml_log1p_f32)(float x) {
  const auto bitsOf = [](float value) { return __builtin_bit_cast(unsigned, value); };
  const float sum = __nvvm_add_rz_f(x, 1);
  const unsigned exponentBits = (bitsOf(sum) - bitsOf(0.75f)) & 0xff800000;
  const auto scaled = [=](float value) { return __builtin_bit_cast(float, bitsOf(value) - exponentBits); };
  const float offset = scaled(x) + __builtin_fmaf(scaled(4), 0.25f, -1);  // A scaled 1 could be subnormal.
  const float series = polynomial(offset, -0.5f, 0.333334506f, -0.250001073f, 0.199908376f, -0.166469514f,
                                  0.144779325f, -0.131636813f, 0.104704641f, -0.0451318026f);
  const float logarithm =
      __builtin_fmaf(int(exponentBits), 0.693147182f * 0x1p-23f, __builtin_fmaf(series * offset, offset, offset));
  if (x == 0) return x;
  return sum > 0 && sum < __builtin_inff() ? logarithm : __nvvm_lg2_approx_ftz_f(sum);
}

// A sum that is rounded towards zero never reaches the next whole number wrongly.
REPLACE(float, llvm_round_f32)(float x) { return __builtin_truncf(__nvvm_add_rz_f(x, __builtin_copysignf(0.5f, x))); }
REPLACE(double, llvm_round_f64)(double x) { return __builtin_trunc(__nvvm_add_rz_d(x, __builtin_copysign(0.5, x))); }
