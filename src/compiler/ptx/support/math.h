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
