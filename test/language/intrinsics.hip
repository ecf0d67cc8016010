// Compares the rounding modes with the host's own, and the integer intrinsics with their definitions.
#include <hip/hip_runtime.h>

#include <cfenv>

#include "on_device.h"
#include "samples.h"

constexpr int modes[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};

template <class T> struct InEachMode {
  T values[4];
};

template <class Result, class T, class Function, class Reference>
void compareModes(const char* name, const std::vector<Operands<T>>& inputs, Function function, Reference reference) {
  const auto* const actual = mapOnDevice<InEachMode<Result>>(inputs, function);
  for (size_t i = 0; i < inputs.size(); i++) {
    for (int mode = 0; mode < 4; mode++) {
      // Volatile, so that the operation happens between the two changes of mode.
      const volatile Operands<T>& in = inputs[i];
      fesetround(modes[mode]);
      const volatile Result expected = reference(in.x, in.y, in.z);
      fesetround(FE_TONEAREST);
      if (ulpsApart<Result>(actual[i].values[mode], expected) == 0) continue;
      fprintf(stderr, "%s in mode %d at %La, %La, %La is %a, expected %a\n", name, mode, 1.0L * in.x, 1.0L * in.y,
              1.0L * in.z, actual[i].values[mode], expected);
      cases::end(1);
    }
  }
}

#define COMPARE(Result, T, name, arguments, reference)                         \
  compareModes<Result, T>(                                                     \
      #name, inputs,                                                           \
      [] __device__(Operands<T> in) {                                          \
        [[maybe_unused]] const T x = in.x, y = in.y, z = in.z;                 \
        return InEachMode<Result>{{name##_rn arguments, name##_rd arguments,   \
                                   name##_ru arguments, name##_rz arguments}}; \
      },                                                                       \
      [](T x, [[maybe_unused]] T y, [[maybe_unused]] T z) -> Result { return reference; })

#define COMPARE_ARITHMETIC(T, prefix, fused)                                              \
  auto inputs = Samples().operands<T>(30000);                                             \
  for (size_t i = 0; i < inputs.size(); i += 3) inputs[i].z = -inputs[i].x * inputs[i].y; \
  COMPARE(T, T, prefix##add, (x, y), x + y);                                              \
  COMPARE(T, T, prefix##mul, (x, y), x * y);                                              \
  COMPARE(T, T, prefix##div, (x, y), x / y);                                              \
  COMPARE(T, T, prefix##sqrt, (x), std::sqrt(x));                                         \
  COMPARE(T, T, fused, (x, y, z), std::fma(x, y, z))

CASE(float_arithmetic_in_each_mode) {
  COMPARE_ARITHMETIC(float, __f, __fmaf);
}

CASE(double_arithmetic_in_each_mode) {
  COMPARE_ARITHMETIC(double, __d, __fma);
  COMPARE(float, double, __double2float, (x), x);
}

CASE(integers_to_floats_in_each_mode) {
  Samples samples;
  std::vector<Operands<long long>> inputs = {{LLONG_MAX, 0, 0}, {LLONG_MIN, 0, 0}, {-1, 0, 0}, {INT_MAX, 0, 0}};
  for (int i = 0; i < 10000; i++) inputs.push_back({static_cast<long long>(samples.bits()) >> i % 64, 0, 0});
  COMPARE(float, long long, __int2float, (x), static_cast<int>(x));
  COMPARE(float, long long, __uint2float, (x), static_cast<unsigned>(x));
  COMPARE(float, long long, __ll2float, (x), x);
  COMPARE(double, long long, __ull2double, (x), x + (x < 0 ? 0x1p64L : 0));
}

CASE(floats_to_integers_round_and_saturate) {
  onDevice([] __device__() {
    const float x = opaque(-2.5f);
    EXPECT(__float2int_rn(x) == -2 && __float2int_rd(x) == -3 && __float2int_ru(x) == -2 && __float2int_rz(x) == -2);
    EXPECT(__float2int_rn(opaque(3e9f)) == INT_MAX && __float2int_rz(opaque(-3e9f)) == INT_MIN);
    EXPECT(__float2uint_rd(x) == 0 && __float2uint_ru(opaque(3e9f)) == 3000000000u && __float2ll_rn(opaque(NAN)) == 0);
    EXPECT(__double2ull_rn(opaque(1e30)) == ULLONG_MAX && __double2int_ru(opaque(2147483646.1)) == INT_MAX);
    EXPECT(__hiloint2double(__double2hiint(opaque(0.1)), __double2loint(0.1)) == 0.1);
  });
}

CASE(nearest_operations_are_never_fused) {
  onDevice([] __device__() {
    const float x = opaque(1 + 0x1p-13f);
    EXPECT(__fadd_rn(__fmul_rn(x, x), -(1 + 0x1p-12f)) == 0 && __fmaf_rn(x, x, -(1 + 0x1p-12f)) == 0x1p-26f);
  });
}

CASE(bit_intrinsics) {
  onDevice([] __device__() {
    const unsigned x = opaque(0x00f0a100u), none = opaque(0u);
    EXPECT(__popc(x) == 7 && __clz(x) == 8 && __ffs(x) == 9 && __brev(x) == 0x00850f00);
    EXPECT(__clz(none) == 32 && __clzll(none) == 64 && __ffs(none) == 0 && __ffsll(1ull * x << 32) == 41);
    EXPECT(__fns(x, 0, 2) == 13 && __fns(x, 21, -3) == 15 && __fns(x, 9, 0) == -1 && __fns(x, 23, 2) == -1);
    EXPECT(__bitextract_u32(x, 12, 12) == 0xf0a && __bitinsert_u32(x, 0x1ff, 4, 8) == 0x00f0aff0);
    EXPECT(__bitextract_u32(x, 5, 0) == 0 && __bitextract_u64(x, 8, 56) == 0xf0a1);
    EXPECT(__funnelshift_l(x, 1, 44) == 0x100f && __funnelshift_lc(x, 1, 44) == x);
    EXPECT(__funnelshift_r(x, 1, 8) == 0x0100f0a1 && __funnelshift_rc(x, 1, 32) == 1);
    EXPECT(__byte_perm(x, 0x44332211, 0x1274) == 0xa1f04411);
    EXPECT(__mbcnt_hi(~0u, __mbcnt_lo(~0u, 0)) == threadIdx.x % warpSize);
  });
}

CASE(wide_integer_intrinsics) {
  onDevice([] __device__() {
    const int most = opaque(INT_MAX), least = opaque(INT_MIN);
    EXPECT(__hadd(most, most - 1) == most - 1 && __rhadd(most, most - 1) == most && __hadd(least, 1) == -(1 << 30));
    EXPECT(__uhadd(~0u, most) == 0xbfffffff && __sad(least, most, 2) == 1 && __usad(3, most, 3) == INT_MAX);
    EXPECT(__mul24(most, 5) == -5 && __umul24(most, 2) == 0x1fffffe);
    EXPECT(__mulhi(least, 6) == -3 && __umulhi(least, 6) == 3);
    EXPECT(__mul64hi(least, LLONG_MIN) == 1 << 30 && __umul64hi(opaque(~0ull), ~0ull) == ~1ull);
    EXPECT(amd_mixed_dot(opaque(char4(1, -2, 3, 4)), char4(5, 6, 7, -8), 100, false) == 82);
    EXPECT(amd_mixed_dot(short2(2, 2), short2(3, 3), most, true) == most);
  });
}
