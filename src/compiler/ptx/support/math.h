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

// 2^(x * (high + low)), within 2 ULP. The whole part of the exponent stops at the ends of the normal range, and the
// hardware takes what is left.
static inline float powerOfTwo(float x, float high, float low) {
  constexpr float kBias = 127, kOffset = 0x1.8p23f;  // Adding it leaves a whole number in the low bits.
  const float rounded = __builtin_fmaf(x, high, kOffset + kBias);
  const float biased = __builtin_fminf(__builtin_fmaxf(rounded, kOffset + 1), kOffset + 2 * kBias);
  const float rest = __builtin_fmaf(x, low, __builtin_fmaf(x, high, (kOffset + kBias) - biased));
  return __nvvm_ex2_approx_ftz_f(rest) * __builtin_bit_cast(float, __builtin_bit_cast(unsigned, biased) << 23);
}

REPLACE(float, quick_ocml_exp_f32)(float x) { return powerOfTwo(x, 1.44269502f, 1.92596303e-8f); }
REPLACE(float, quick_ocml_exp10_f32)(float x) { return powerOfTwo(x, 3.32192802f, 7.05953695e-8f); }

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
