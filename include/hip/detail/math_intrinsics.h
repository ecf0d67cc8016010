// The fast float functions, which trade accuracy and special cases for speed.
#pragma once
#include <hip/detail/math_library.h>

__ROSEHIP_MATH float __expf(float x) { return __builtin_exp2f(x * 1.44269502f); }
__ROSEHIP_MATH float __exp10f(float x) { return __builtin_exp2f(x * 3.32192802f); }
__ROSEHIP_MATH float __logf(float x) { return __builtin_logf(x); }
__ROSEHIP_MATH float __log2f(float x) { return __builtin_log2f(x); }
__ROSEHIP_MATH float __log10f(float x) { return __builtin_log10f(x); }
__ROSEHIP_MATH float __sinf(float x) { return __builtin_sinf(x); }
__ROSEHIP_MATH float __cosf(float x) { return __builtin_cosf(x); }
__ROSEHIP_MATH float __tanf(float x) { return __sinf(x) / __cosf(x); }

__ROSEHIP_MATH void __sincosf(float x, float* sine, float* cosine) {
  *sine = __sinf(x);
  *cosine = __cosf(x);
}

// On AMD these two are as accurate as the library's functions.
__ROSEHIP_MATH float __powf(float x, float y) { return powf(x, y); }
__ROSEHIP_MATH float __fdividef(float x, float y) { return x / y; }

__ROSEHIP_MATH float __saturatef(float x) { return x > 0 ? (x < 1 ? x : 1.0f) : 0.0f; }
