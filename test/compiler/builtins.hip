#include <hip/hip_runtime.h>

#include "launch.h"

constexpr int kWave = __AMDGCN_WAVEFRONT_SIZE__;
using u64 = unsigned long long;

__global__ void compareIds(int* mismatches) {
  bool same = __builtin_amdgcn_workitem_id_y() == threadIdx.y && __builtin_amdgcn_workgroup_id_z() == blockIdx.z &&
              __builtin_amdgcn_workgroup_size_x() == 5 && __builtin_amdgcn_workgroup_size_z() == 2 &&
              __builtin_amdgcn_grid_size_x() == 10 && __builtin_amdgcn_grid_size_y() == 9;
  if (!same) atomicAdd(mismatches, 1);
}

CASE(ids_and_sizes) {
  int* mismatches = managed<int>();
  compareIds<<<dim3(2, 3, 4), dim3(5, 3, 2)>>>(mismatches);
  finish();
  CHECK_EQ(*mismatches, 0);
}

CASE(the_device_reports_the_wave_size_of_the_build) {
  hipDeviceProp_t properties;
  HIP_OK(hipGetDeviceProperties(&properties, 0));
  CHECK_EQ(properties.warpSize, kWave);
  CHECK_EQ(*perThread<int>(1, [] __device__(int) { return int(warpSize); }), kWave);
}

CASE(mbcnt_counts_the_lanes_below) {
  int2* counts = perThread<int2>(128, [] __device__(int) {
    return make_int2(__builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)),
                     __builtin_amdgcn_mbcnt_hi(0x55555555, __builtin_amdgcn_mbcnt_lo(0x55555555, 100)));
  });
  for (int i = 0; i < 128; i++) CHECK(counts[i].x == i % kWave && counts[i].y == 100 + (i % kWave + 1) / 2);
}

CASE(lane_reads_under_divergence) {
  int4* seen = perThread<int4>(kWave, [] __device__(int i) {
    if (i < 3) return make_int4(0, 0, 0, 0);
    return make_int4(__builtin_amdgcn_readfirstlane(i * 2), __builtin_amdgcn_readlane(i * 2, 7),
                     __builtin_amdgcn_ds_bpermute((i | 3) * 4, i), __builtin_popcountll(__builtin_amdgcn_read_exec()));
  });
  for (int i = 3; i < kWave; i++) CHECK(seen[i] == make_int4(6, 14, i | 3, kWave - 3));
}

CASE(ballots) {
  u64* masks = perThread<u64>(kWave, [] __device__(int i) { return __builtin_amdgcn_uicmp(i % 4, 1, 32); });
  CHECK_EQ(masks[5], 0x2222222222222222ull >> (64 - kWave));
}

CASE(permutes) {
  int4* seen = perThread<int4>(kWave, [] __device__(int i) {
    return make_int4(__builtin_amdgcn_ds_permute((i + 1) * 4, i), __builtin_amdgcn_ds_swizzle(i, 0x041f),
                     __builtin_amdgcn_ds_swizzle(i, 0x801b),
                     __builtin_amdgcn_update_dpp(-1, i, 0x112, 0xf, 0xf, false));
  });
  for (int i = 0; i < kWave; i++) {
    CHECK(seen[i] == make_int4((i + kWave - 1) % kWave, i ^ 1, i ^ 3, i % 16 < 2 ? -1 : i - 2));
  }
}

CASE(barriers_and_fences) {
  int* seen = perThread<int>(100, [] __device__(int i) {
    __shared__ int slots[100];
    slots[i] = i;
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_s_sleep(1);
    return slots[99 - i];
  });
  for (int i = 0; i < 100; i++) CHECK_EQ(seen[i], 99 - i);
}

// `zero` is known only at run time, so that nothing folds.
#define ON_DEVICE(type, ...) (*perThread<type>(1, [] __device__(int zero) { return __VA_ARGS__; }))

CASE(bytes_and_bit_fields) {
  CHECK_EQ(ON_DEVICE(unsigned, __builtin_amdgcn_perm(0x77665544, 0x83221100 + zero, 0x090c0601)), 0xff006611);
  CHECK_EQ(ON_DEVICE(unsigned, __builtin_amdgcn_alignbyte(0x77665544, 0x33221100, 1 + zero)), 0x44332211);
  CHECK_EQ(ON_DEVICE(unsigned, __builtin_amdgcn_ubfe(0xabcd, 4 + zero, 8)), 0xbc);
  CHECK_EQ(ON_DEVICE(int, __builtin_amdgcn_sbfe(0xabcd, 4 + zero, 8)), 0xbc - 256);
  CHECK_EQ(ON_DEVICE(unsigned, __builtin_amdgcn_sad_u8(0x01ff0010, 0x03000010, 1 + zero)), 258);
}

CASE(dot_products) {
  using half2 = _Float16 __attribute__((ext_vector_type(2)));
  CHECK_EQ(ON_DEVICE(int, __builtin_amdgcn_sdot4(0xff020304, 0x05060708, 1 + zero, false)), -5 + 12 + 21 + 32 + 1);
  CHECK_EQ(ON_DEVICE(int, __builtin_amdgcn_sdot4(0x7f, 0x7f, INT_MAX - zero, true)), INT_MAX);
  CHECK_EQ(ON_DEVICE(unsigned, __builtin_amdgcn_udot4(0xff000001, 0x02000003, zero, false)), 513);
  CHECK_EQ(ON_DEVICE(int, __builtin_amdgcn_sdot8(0xf1, 0x32, zero, false)), -1);
  CHECK_EQ(ON_DEVICE(float, __builtin_amdgcn_fdot2(half2{1, 2}, half2{3, 4}, 0.5f + zero, false)), 11.5f);
}

CASE(floating_point_helpers) {
  CHECK_EQ(ON_DEVICE(float, __builtin_amdgcn_fractf(zero - 1e-20f)), 0x1.fffffep-1f);
  CHECK_EQ(ON_DEVICE(float, __builtin_amdgcn_fmed3f(3, zero, 2)), 2.0f);
  CHECK_EQ(ON_DEVICE(int, __builtin_amdgcn_frexp_expf(0x1p-140f * (1 + zero))), -139);
  CHECK_EQ(ON_DEVICE(double, __builtin_amdgcn_frexp_mant(-0x1.8p-1060 * (1 + zero))), -0.75);
  CHECK_EQ(ON_DEVICE(int, __builtin_amdgcn_frexp_exp(1.0 / zero)), 0);
  CHECK(ON_DEVICE(bool, __builtin_amdgcn_classf(-1.0f / zero, 4 + zero)));
  CHECK(!ON_DEVICE(bool, __builtin_amdgcn_classf(1.0f / zero, 4 + zero)));
}

CASE(huge_angles_are_reduced_exactly) {
  double* sines = perThread<double>(100, [] __device__(int i) { return sin(ldexp(1.2345, 24 + 10 * i)); });
  for (int i = 0; i < 100; i++) CHECK_NEAR(sines[i], std::sin(std::ldexp(1.2345, 24 + 10 * i)), 3e-16);
}
