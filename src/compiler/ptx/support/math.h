// Math on NVIDIA's special function units, and the few functions of OCML that they make much shorter.

constexpr float kLog2OfE = 1.44269502f, kLog2OfERest = 1.92596303e-8f;
constexpr float kLog2Of10 = 3.32192802f, kLnOf2 = 0.693147182f, kLog10Of2 = 0.30103001f;

static inline int bitsOf(float x) { return __builtin_bit_cast(int, x); }
static inline float floatOf(int bits) { return __builtin_bit_cast(float, bits); }
static inline float fma(float x, float y, float z) { return __builtin_fmaf(x, y, z); }

template <int Count> static inline float polynomial(float x, const float (&highestFirst)[Count]) {
  float sum = highestFirst[0];
#pragma unroll
  for (int i = 1; i < Count; i++) sum = fma(sum, x, highestFirst[i]);
  return sum;
}

// The fast functions, such as __expf.

REPLACE(float, llvm_exp2_f32)(float x) { return __nvvm_ex2_approx_f(x); }
REPLACE(float, llvm_exp_f32)(float x) { return __nvvm_ex2_approx_f(x * kLog2OfE); }
REPLACE(float, llvm_exp10_f32)(float x) { return __nvvm_ex2_approx_f(x * kLog2Of10); }
REPLACE(float, llvm_log2_f32)(float x) { return __nvvm_lg2_approx_f(x); }
REPLACE(float, llvm_log_f32)(float x) { return __nvvm_lg2_approx_f(x) * kLnOf2; }
REPLACE(float, llvm_log10_f32)(float x) { return __nvvm_lg2_approx_f(x) * kLog10Of2; }
REPLACE(float, llvm_sin_f32)(float x) { return __nvvm_sin_approx_f(x); }
REPLACE(float, llvm_cos_f32)(float x) { return __nvvm_cos_approx_f(x); }

#define REPLACE_THROUGH_FLOAT(name) \
  REPLACE(_Float16, llvm_##name##_f16)(_Float16 x) { return __rosehip_ptx_llvm_##name##_f32(x); }

REPLACE_THROUGH_FLOAT(exp2)
REPLACE_THROUGH_FLOAT(exp)
REPLACE_THROUGH_FLOAT(exp10)
REPLACE_THROUGH_FLOAT(log2)
REPLACE_THROUGH_FLOAT(log)
REPLACE_THROUGH_FLOAT(log10)
REPLACE_THROUGH_FLOAT(sin)
REPLACE_THROUGH_FLOAT(cos)

// AMD's instructions. Like them, these two flush denormals, and OCML scales its operands for that.

REPLACE(float, llvm_amdgcn_rcp_f32)(float x) { return __nvvm_rcp_approx_ftz_f(x); }
REPLACE(float, llvm_amdgcn_rsq_f32)(float x) { return __nvvm_rsqrt_approx_ftz_f(x); }

// Scaling by a power of two that the type can hold is one exact multiplication.

__attribute__((noinline, cold)) static float scaleFar(float x, int n) { return __builtin_ldexpf(x, n); }
__attribute__((noinline, cold)) static double scaleFar(double x, int n) { return __builtin_ldexp(x, n); }

REPLACE(float, llvm_ldexp_f32_i32)(float x, int n) {
  return -126 <= n && n <= 127 ? x * floatOf((n + 127) << 23) : scaleFar(x, n);
}

REPLACE(double, llvm_ldexp_f64_i32)(double x, int n) {
  return -1022 <= n && n <= 1023 ? x * __builtin_bit_cast(double, (n + 1023ll) << 52) : scaleFar(x, n);
}

// Logarithms within 1 ULP, which the hardware's is not near 1. The polynomials are minimax on [-1/3, 1/3].

// x is (1 + fraction) * 2^exponent.
struct Reduced {
  float fraction, exponent;
};

static inline Reduced reduce(float x) {
  const bool denormal = x < 0x1p-126f;
  const int bits = bitsOf(denormal ? x * 0x1p23f : x);
  const int exponentBits = (bits - bitsOf(2.0f / 3)) & 0xff800000;
  return {floatOf(bits - exponentBits) - 1, fma(exponentBits, 0x1p-23f, denormal ? -23 : 0)};
}

// Zero, infinity, NaN and negative numbers have the same logarithm in every base, and the hardware knows it.
static inline float unlessSpecial(float x, float logarithm) {
  return x > 0 && x < __builtin_inff() ? logarithm : __nvvm_lg2_approx_ftz_f(x < 0 ? -1 : x);
}

REPLACE(float, accurate_llvm_log2_f32)(float x) {
  const auto [f, exponent] = reduce(x);
  const float rest = polynomial(f, {0.175450355f, -0.188055873f, 0.154515713f, -0.175210401f, 0.206433401f,
                                    -0.240703642f, 0.288530618f, -0.360668689f, 0.48089841f, -0.72134757f, kLog2OfERest});
  return unlessSpecial(x, exponent + fma(f, kLog2OfE, rest * f));
}

REPLACE(float, ocml_log_f32)(float x) {
  const auto [f, exponent] = reduce(x);
  const float rest = polynomial(f, {-0.129487723f, 0.140047669f, -0.121671997f, 0.140011579f, -0.16682303f, 0.20010747f,
                                    -0.249997169f, 0.333332092f, -0.5f});
  return unlessSpecial(x, fma(exponent, kLnOf2, fma(rest * f, f, f)));
}

// The power of two comes from the low bits of a sum that rounds to an integer. It is clamped to what a
// float can hold, and the hardware's exponential takes the rest, so overflow and denormals come out right.
REPLACE(float, ocml_exp_f32)(float x) {
  constexpr float kRounder = 0x1.8p23f;
  const float share = __nvvm_saturate_f(fma(x, kLog2OfE / 252, 0.5f));
  const float biased = __nvvm_fma_rm_f(share, 252, kRounder + 1);
  const float rest = fma(x, kLog2OfERest, fma(x, kLog2OfE, (kRounder + 127) - biased));
  return __nvvm_ex2_approx_ftz_f(rest) * floatOf(bitsOf(biased) << 23);
}

REPLACE(float, ocml_sqrt_f32)(float x) { return __nvvm_sqrt_rn_f(x); }
REPLACE(double, ocml_sqrt_f64)(double x) { return __nvvm_sqrt_rn_d(x); }
REPLACE(float, ocml_rsqrt_f32)(float x) { return __nvvm_rsqrt_approx_f(x); }
REPLACE(double, ocml_rsqrt_f64)(double x) { return __nvvm_rsqrt_approx_d(x); }
