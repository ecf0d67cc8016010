// Direct calls to OCKL and OCML, AMD's device libraries.
#include <hip/hip_runtime.h>

#include "on_device.h"

// AMD's headers leave these for a program to declare.
extern "C" __device__ size_t __ockl_get_global_linear_id();
extern "C" __device__ int __ockl_add_sat_i32(int, int);
extern "C" __device__ uint64_t __ockl_mul_hi_u64(uint64_t, uint64_t);
extern "C" __device__ int __ockl_wfred_add_i32(int);
extern "C" __device__ double __ockl_wfred_max_f64(double);
extern "C" __device__ unsigned __ockl_wfscan_add_u32(unsigned, bool inclusive);
extern "C" __device__ float __ockl_wfscan_min_f32(float, bool inclusive);

CASE(ids_by_axis) {
  onDevice(dim3(2, 3), dim3(5, 4, 3), [] __device__() {
    EXPECT(__ockl_get_local_id(2) == threadIdx.z && __ockl_get_group_id(opaque(1)) == blockIdx.y);
    EXPECT(__ockl_get_local_size(1) == 4 && __ockl_get_num_groups(0) == 2 && __ockl_get_num_groups(3) == 1);
    const unsigned x = blockIdx.x * 5 + threadIdx.x, y = blockIdx.y * 4 + threadIdx.y;
    EXPECT(__ockl_get_global_linear_id() == (threadIdx.z * 12 + y) * 10 + x && !__ockl_grid_is_valid());
  });
}

CASE(integer_and_math_functions) {
  using Chars = char4::Native_vec_;
  onDevice([] __device__() {
    EXPECT(__ockl_clz_u8(opaque(3)) == 6 && __ockl_clz_u64(opaque(0)) == 64);
    EXPECT(__ockl_mul24_i32(opaque(0x1ffffff), 5) == -5 && __ockl_mul_hi_i32(opaque(-2), 1 << 30) == -1);
    EXPECT(__ockl_add_sat_i32(opaque(INT_MAX - 1), 5) == INT_MAX && __ockl_mul_hi_u64(opaque(~0ul), 4) == 3);
    EXPECT(__ockl_sdot4(Chars{1, -2, 3, 4}, Chars{5, 6, 7, 8}, opaque(100), false) == 146);
    EXPECT(__ockl_udot8(0xf, 0xf, opaque(~0u), true) == ~0u);
    EXPECT(__ockl_fdot2(__2f16{1, 2}, __2f16{3, 4}, opaque(1), false) == 12);
    EXPECT(__ocml_rsqrt_f64(opaque(4)) == 0.5 && __ocml_floor_f16(opaque(2.5f)) == 2);
    EXPECT(__ocml_add_rtp_f32(opaque(1), 1e-20f) == 0x1.000002p0f && __ocml_cvtrtz_f16_f32(opaque(1e9f)) == 65504);
    EXPECT(__ocml_cvtrtn_f32_s32(opaque(-16777217)) == -16777218 && __ocml_div_rtz_f64(opaque(1), 10) < 0.1);
    EXPECT(__hip_hc_mul8pk(opaque(char4(1, 2, 3, 20)), char4(1, 1, 1, 10)) == char4(0, 0, 0, -56));
  });
}

CASE(warp_reductions_skip_absent_lanes) {
  onDevice(1, 100, [] __device__() {
    const auto isPresent = [](unsigned thread) { return thread < 100 && thread % 7 != 0 && thread % 32 / 8 != 1; };
    if (!isPresent(threadIdx.x)) return;
    const unsigned first = threadIdx.x - __ockl_lane_u32();
    unsigned total = 0, before = 0, rank = 0, last = 0;
    for (unsigned other = first; other < first + warpSize; other++) {
      total += isPresent(other) * other;
      before += (isPresent(other) && other < threadIdx.x) * other;
      rank += isPresent(other) && other < threadIdx.x;
      last = isPresent(other) ? other : last;
    }
    // On NVIDIA GPUs, lanes that parted in the loop need not have met again.
    __syncthreads();
    const unsigned sum = __ockl_wfred_add_i32(threadIdx.x), activeLane = __ockl_activelane_u32();
    const unsigned exclusive = __ockl_wfscan_add_u32(threadIdx.x, false);
    const double most = __ockl_wfred_max_f64(threadIdx.x - 200.0);
    const float least = __ockl_wfscan_min_f32(-1.0f * threadIdx.x, true);
    const bool any = __ockl_wfany_i32(threadIdx.x == last), all = __ockl_wfall_i32(threadIdx.x < last);
    EXPECT(sum == total && exclusive == before && activeLane == rank);
    EXPECT(most == last - 200.0 && least == -1.0f * threadIdx.x && any && !all);
  });
}

CASE(block_reductions) {
  onDevice(2, 100, [] __device__() {
    const int t = threadIdx.x;
    const int sum = __ockl_wgred_add_i32(t - 60);
    const int any = __ockl_wgred_or_i32(t << 8), all = __ockl_wgred_and_i32(t | 256);
    EXPECT(sum == 4950 - 6000 && any == 127 << 8 && all == 256);
  });
}
