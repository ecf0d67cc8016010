// HIP's names for AMD's lane-permuting instructions. An `address` is four times a lane's number.
#pragma once
#include <hip/host_defines.h>

#define __ROSEHIP_PERMUTES(T, f)                                                                         \
  __ROSEHIP_DEVICE T __hip_ds_bpermute##f(int address, T value) {                                        \
    return __builtin_bit_cast(T, __builtin_amdgcn_ds_bpermute(address, __builtin_bit_cast(int, value))); \
  }                                                                                                      \
  __ROSEHIP_DEVICE T __hip_ds_permute##f(int address, T value) {                                         \
    return __builtin_bit_cast(T, __builtin_amdgcn_ds_permute(address, __builtin_bit_cast(int, value)));  \
  }                                                                                                      \
  template <int Pattern> __ROSEHIP_DEVICE T __hip_ds_swizzle##f##_N(T value) {                           \
    return __builtin_bit_cast(T, __builtin_amdgcn_ds_swizzle(__builtin_bit_cast(int, value), Pattern));  \
  }

__ROSEHIP_PERMUTES(unsigned, )
__ROSEHIP_PERMUTES(float, f)
#undef __ROSEHIP_PERMUTES

template <int Control, int Rows, int Banks, bool ZeroIfAbsent> __ROSEHIP_DEVICE int __hip_move_dpp_N(int value) {
  return __builtin_amdgcn_mov_dpp(value, Control, Rows, Banks, ZeroIfAbsent);
}

#define __hip_ds_swizzle(value, pattern) __hip_ds_swizzle_N<(pattern)>(value)
#define __hip_ds_swizzlef(value, pattern) __hip_ds_swizzlef_N<(pattern)>(value)
#define __hip_move_dpp(value, control, rows, banks, zeroIfAbsent) \
  __hip_move_dpp_N<(control), (rows), (banks), (zeroIfAbsent)>(value)
