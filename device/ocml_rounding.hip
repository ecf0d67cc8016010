// OCML's operations with a rounding mode, which not every release of it has.
#include <hip/detail/rounded_arithmetic.h>

#include "math_tools.h"

using namespace __rosehip;

#define ARITHMETIC(T, suffix, mode)                                                            \
  MATH_ENTRY T __ocml_add_##suffix(T x, T y) { return roundedAdd<Rounding::mode>(x, y); }      \
  MATH_ENTRY T __ocml_sub_##suffix(T x, T y) { return roundedAdd<Rounding::mode>(x, -y); }     \
  MATH_ENTRY T __ocml_mul_##suffix(T x, T y) { return roundedMultiply<Rounding::mode>(x, y); } \
  MATH_ENTRY T __ocml_div_##suffix(T x, T y) { return roundedDivide<Rounding::mode>(x, y); }   \
  MATH_ENTRY T __ocml_sqrt_##suffix(T x) { return roundedRoot<Rounding::mode>(x); }            \
  MATH_ENTRY T __ocml_fma_##suffix(T x, T y, T z) { return roundedFma<Rounding::mode>(x, y, z); }

#define FROM_INTEGER(T, Integer, name, mode) \
  MATH_ENTRY T __ocml_cvt##name(Integer x) { return fromInteger<T, Rounding::mode>(x); }

#define DIRECTED(name, mode)                                                                   \
  ARITHMETIC(float, name##_f32, mode)                                                          \
  ARITHMETIC(double, name##_f64, mode)                                                         \
  FROM_INTEGER(float, int, name##_f32_s32, mode)                                               \
  FROM_INTEGER(float, u32, name##_f32_u32, mode)                                               \
  FROM_INTEGER(float, long, name##_f32_s64, mode)                                              \
  FROM_INTEGER(float, u64, name##_f32_u64, mode)                                               \
  FROM_INTEGER(double, long, name##_f64_s64, mode)                                             \
  FROM_INTEGER(double, u64, name##_f64_u64, mode)                                              \
  MATH_ENTRY float __ocml_cvt##name##_f32_f64(double x) { return toFloat<Rounding::mode>(x); } \
  MATH_ENTRY _Float16 __ocml_cvt##name##_f16_f32(float x) {                                    \
    return redirectBy<Rounding::mode>(_Float16(x), x - _Float16(x));                           \
  }

ARITHMETIC(float, rte_f32, rn)
ARITHMETIC(double, rte_f64, rn)
DIRECTED(rtn, rd)
DIRECTED(rtp, ru)
DIRECTED(rtz, rz)
