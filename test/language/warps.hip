// Shuffles, votes, matches and barriers. Every case holds at wave 32 and wave 64.
#include <hip/hip_runtime.h>

#include "on_device.h"

constexpr unsigned long long everyLane = ~0ull >> (64 - warpSize);

CASE(warp_size_agrees_with_the_device) {
  hipDeviceProp_t properties;
  HIP_OK(hipGetDeviceProperties(&properties, 0));
  const int reported = properties.warpSize;
  onDevice(1, dim3(8, 16), [=] __device__() {
    EXPECT(warpSize == reported && __lane_id() == (threadIdx.y * 8 + threadIdx.x) % warpSize);
  });
}

CASE(shuffles) {
  onDevice(2, 128, [] __device__() {
    const int t = threadIdx.x, lane = t % warpSize;
    EXPECT(__shfl(t, 3) == t - lane + 3 && __shfl(t, -1, 8) == (t | 7));
    EXPECT(__shfl_up(t + 0.5, 2) == (lane < 2 ? t : t - 2) + 0.5);
    EXPECT(__shfl_down(1ll * t << 40, 3, 16) == 1ll * (t % 16 < 13 ? t + 3 : t) << 40);
    EXPECT(__shfl_xor_sync(everyLane, 1.0f * t, warpSize - 1) == (t ^ (warpSize - 1)));
    EXPECT(__shfl_sync(everyLane, int3(t, 1, -t), lane ^ 1) == int3(t ^ 1, 1, -(t ^ 1)));
  });
}

#pragma clang diagnostic ignored "-Wsometimes-uninitialized"

__device__ double fromPreviousLane(double value) { return __shfl_up(value, 1); }

CASE(shuffles_of_values_that_only_some_lanes_have_set) {
  unsigned* const taken = sharedArray<unsigned>(1 + 100);
  onDevice(1, 100, [=] __device__() {
    double even;
    if (threadIdx.x % 2 == 0) even = threadIdx.x;
    const double received = fromPreviousLane(even);
    if (threadIdx.x % 2 == 1) EXPECT(received == threadIdx.x - 1);

    const unsigned long long lanes = __ballot(true);
    unsigned start;
    if (__lane_id() == 0) start = atomicAdd(taken, __popcll(lanes));
    taken[1 + __shfl(start, 0) + __lane_id()]++;
  });
  for (int i = 1; i <= 100; i++) CHECK_EQ(taken[i], 1);
}

CASE(amd_permutes) {
  onDevice([] __device__() {
    const unsigned t = threadIdx.x, next = (__lane_id() + 1) % warpSize;
    EXPECT(__hip_ds_bpermute(4 * next, __lane_id()) == next && __hip_ds_permutef(4 * next, next) == __lane_id());
    EXPECT(__hip_ds_swizzle(t, 0x041f) == (t ^ 1));
    EXPECT(__hip_move_dpp(t, 0x1b, 0xf, 0xf, false) == static_cast<int>(t ^ 3));
  });
}

CASE(row_permutes_and_float_ballots) {
  onDevice([] __device__() {
    const unsigned t = threadIdx.x;
    const unsigned long long below = __builtin_amdgcn_fcmpf(t % warpSize, 3, 4);
    EXPECT(below == 7);
#if __AMDGCN_WAVEFRONT_SIZE__ == 32
    const unsigned mirrored = __builtin_amdgcn_permlane16(0, t, 0x89abcdef, 0x01234567, false, false);
    const unsigned across = __builtin_amdgcn_permlanex16(0, t, 0x76543210, 0xfedcba98, false, false);
    const unsigned third = __builtin_amdgcn_mov_dpp8(t, 033333333);
    EXPECT(mirrored == (t ^ 15) && across == (t ^ 16) && third == (t & ~7u) + 3);
#endif
  });
}

CASE(votes_in_a_partial_warp) {
  onDevice(1, warpSize + 5, [] __device__() {
    const unsigned long long present = threadIdx.x < warpSize ? everyLane : 31;
    EXPECT(__ballot(1) == present && __ballot_sync(present, threadIdx.x & 1) == (present & 0xaaaaaaaaaaaaaaaa));
    EXPECT(__all(threadIdx.x < warpSize + 5) && __any(threadIdx.x == 2) == (threadIdx.x < warpSize));
  });
}

CASE(votes_under_divergence) {
  onDevice([] __device__() {
    const unsigned long long mine = everyLane & 0x1111111111111111ull << threadIdx.x % 4;
    if (threadIdx.x % 4 == 1) {
      EXPECT(__ballot_sync(mine, true) == mine && __all_sync(mine, threadIdx.x & 1));
      EXPECT(__shfl_xor_sync(mine, threadIdx.x, 4) == (threadIdx.x ^ 4));
    } else {
      EXPECT(!__any_sync(mine, threadIdx.x % 4 == 1) && (__activemask() & 0x22222222) == 0);
    }
  });
}

CASE(matches) {
  onDevice([] __device__() {
    int allSame;
    EXPECT(__match_any_sync(everyLane, __lane_id() / 8 + 0.5) == 0xffull << (__lane_id() & ~7));
    EXPECT(__match_all_sync(everyLane, opaque(7), &allSame) == everyLane && allSame);
    EXPECT(__match_all(threadIdx.x, &allSame) == 0 && !allSame);
    const unsigned long long quarter = 0xffull << (__lane_id() & ~7);
    EXPECT(__match_all_sync(quarter, threadIdx.x / 8, &allSame) == quarter);
    EXPECT(__match_any_sync(quarter, threadIdx.x % 2) == (quarter & 0x5555555555555555ull << threadIdx.x % 2));
  });
}

CASE(counting_barriers) {
  onDevice(2, 100, [] __device__() {
    EXPECT(__syncthreads_count(threadIdx.x % 3) == 66);
    EXPECT(__syncthreads_and(threadIdx.x < 100) && !__syncthreads_and(threadIdx.x != 99));
    EXPECT(__syncthreads_or(threadIdx.x == 99) && !__syncthreads_or(threadIdx.x > 99));
  });
}

CASE(threads_may_return_before_a_barrier) {
  onDevice(2, 256, [] __device__() {
    __shared__ unsigned slots[150];
    if (threadIdx.x >= 150) return;
    slots[threadIdx.x] = threadIdx.x;
    __syncthreads();
    EXPECT(slots[149 - threadIdx.x] == 149 - threadIdx.x);
  });
}

CASE(warp_synchronous_shared_memory) {
  onDevice(2, 64, [] __device__() {
    __shared__ volatile int sums[64];
    const unsigned t = threadIdx.x;
    sums[t] = t;
    __syncthreads();
    if (t >= 32) return;
    for (int by = 32; by > 0; by /= 2) sums[t] = sums[t] + sums[t + by];
    if (t == 0) EXPECT(sums[0] == 63 * 32);
  });
}
