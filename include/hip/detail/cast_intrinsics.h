// Conversions with a rounding mode, and reinterpretations of bits.
#pragma once
#include <hip/detail/rounding.h>

// Templates, so that a program pays to compile only the conversions that it uses.
#define __ROSEHIP_CONVERSION(mode, name, To, From, convert)                \
  template <class Result = To> __ROSEHIP_DEVICE To name##_##mode(From x) { \
    return __rosehip::convert<Result, __rosehip::Rounding::mode>(x);       \
  }

#define __ROSEHIP_BOTH_WAYS(T, name, Integer)                                             \
  __ROSEHIP_IN_EACH_ROUNDING(__ROSEHIP_CONVERSION, __##T##2##name, Integer, T, toInteger) \
  __ROSEHIP_IN_EACH_ROUNDING(__ROSEHIP_CONVERSION, __##name##2##T, T, Integer, fromInteger)

__ROSEHIP_BOTH_WAYS(float, int, int)
__ROSEHIP_BOTH_WAYS(float, uint, unsigned)
__ROSEHIP_BOTH_WAYS(float, ll, long long)
__ROSEHIP_BOTH_WAYS(float, ull, unsigned long long)
__ROSEHIP_BOTH_WAYS(double, int, int)
__ROSEHIP_BOTH_WAYS(double, uint, unsigned)
__ROSEHIP_BOTH_WAYS(double, ll, long long)
__ROSEHIP_BOTH_WAYS(double, ull, unsigned long long)
#undef __ROSEHIP_CONVERSION
#undef __ROSEHIP_BOTH_WAYS

__ROSEHIP_DEVICE float __double2float_rn(double x) { return static_cast<float>(x); }
__ROSEHIP_DEVICE float __double2float_rd(double x) { return __rosehip::toFloat<__rosehip::Rounding::rd>(x); }
__ROSEHIP_DEVICE float __double2float_ru(double x) { return __rosehip::toFloat<__rosehip::Rounding::ru>(x); }
__ROSEHIP_DEVICE float __double2float_rz(double x) { return __rosehip::toFloat<__rosehip::Rounding::rz>(x); }

__ROSEHIP_DEVICE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
__ROSEHIP_DEVICE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
__ROSEHIP_DEVICE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
__ROSEHIP_DEVICE float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
__ROSEHIP_DEVICE long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
__ROSEHIP_DEVICE double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
__ROSEHIP_DEVICE int __double2hiint(double x) { return static_cast<int>(__double_as_longlong(x) >> 32); }
__ROSEHIP_DEVICE int __double2loint(double x) { return static_cast<int>(__double_as_longlong(x)); }

__ROSEHIP_DEVICE double __hiloint2double(int high, int low) {
  return __builtin_bit_cast(double, static_cast<unsigned long long>(high) << 32 | static_cast<unsigned>(low));
}
