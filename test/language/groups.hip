// Cooperative groups. Every case holds at wave 32 and wave 64.
#include <hip/hip_runtime.h>

#include <hip/hip_cooperative_groups.h>

#include "on_device.h"

namespace cg = cooperative_groups;

__device__ unsigned sumOfRanks(const cg::thread_group& group, unsigned* scratch) {
  scratch[group.thread_rank()] = group.thread_rank();
  group.sync();
  unsigned sum = 0;
  for (unsigned i = 0; i < group.size(); i++) sum += scratch[i];
  cg::sync(group);
  return sum;
}

CASE(blocks_and_tiles_as_plain_groups) {
  onDevice(2, dim3(10, 7), [] __device__() {
    __shared__ unsigned scratch[70];
    const cg::thread_block block = cg::this_thread_block();
    const unsigned rank = block.thread_rank();
    EXPECT(rank == threadIdx.y * 10 + threadIdx.x && sumOfRanks(block, scratch) == 69 * 35);
    EXPECT(cg::this_thread().size() == 1 && !cg::this_grid().is_valid());
    EXPECT(cg::this_grid().thread_rank() == blockIdx.x * 70 + rank);
    const cg::thread_group tile = cg::tiled_partition(block, 8);
    EXPECT(sumOfRanks(tile, scratch + rank / 8 * 8) == (rank < 64 ? 28 : 15));
  });
}

CASE(static_tiles) {
  onDevice(1, 128, [] __device__() {
    const unsigned t = threadIdx.x;
    const cg::thread_block_tile<16> tile = cg::tiled_partition<16>(cg::this_thread_block());
    EXPECT(tile.thread_rank() == t % 16 && tile.meta_group_rank() == t / 16 && tile.meta_group_size() == 8);
    EXPECT(tile.shfl(t, 15) == (t | 15) && tile.shfl_xor(t, 5) == (t ^ 5));
    EXPECT(tile.ballot(t % 16 < 3) == 7 && tile.any(t == 40) == (t / 16 == 2));
    EXPECT(tile.match_any(t / 8) == 255u << (t & 8));
    const auto quarter = cg::tiled_partition<4>(tile);
    EXPECT(quarter.meta_group_rank() == t % 16 / 4 && quarter.shfl_down(t, 1) == (t % 4 < 3 ? t + 1 : t));
  });
}

CASE(coalesced_groups) {
  onDevice(1, warpSize, [] __device__() {
    const unsigned t = threadIdx.x;
    if (t % 3 != 0) return;
    const cg::coalesced_group group = cg::coalesced_threads();
    EXPECT(group.size() == (warpSize + 2) / 3 && group.thread_rank() == t / 3);
    EXPECT(group.shfl(t, 2) == 6 && group.shfl_up(t, 1) == (t == 0 ? 0 : t - 3) && group.ballot(t == 9) == 8);
    const cg::coalesced_group four = cg::tiled_partition(group, 4);
    EXPECT(four.meta_group_rank() == t / 12 && four.shfl(t, 0) == t / 12 * 12);
    const cg::coalesced_group half = cg::binary_partition(group, t % 2);
    EXPECT(half.thread_rank() == t / 6 && half.shfl(t, 0) == t % 2 * 3);
  });
}

// Each round passes every thread's value to the thread half a group away.
template <class Group> __device__ void rotate(const Group& group, unsigned* values) {
  const unsigned rank = group.thread_rank(), other = (rank + group.size() / 2) % group.size();
  EXPECT(group.is_valid());
  for (unsigned round = 0; round < 5; round++) {
    values[rank] = rank + round;
    group.sync();
    EXPECT(values[other] == other + round);
    group.sync();
  }
}

__global__ void rotateInGrid(unsigned* values) { rotate(cg::this_grid(), values); }
__global__ void rotateInAllGrids(unsigned* values) { rotate(cg::this_multi_grid(), values); }

CASE(grid_barrier) {
  hipDeviceProp_t properties;
  HIP_OK(hipGetDeviceProperties(&properties, 0));
  unsigned* values = sharedArray<unsigned>(properties.multiProcessorCount * 96);
  void* arguments[] = {&values};
  HIP_OK(hipLaunchCooperativeKernel(rotateInGrid, properties.multiProcessorCount, 96, arguments, 0, nullptr));
  checkExpectations();
}

CASE(multi_grid_barrier) {
  int count = 0;
  HIP_OK(hipGetDeviceCount(&count));
  if (count < 2) SKIP("needs two devices");
  unsigned* values = sharedArray<unsigned>(2 * 96);
  void* arguments[] = {&values};
  hipLaunchParams launches[2];
  for (int device = 0; device < 2; device++) {
    launches[device] = {reinterpret_cast<void*>(rotateInAllGrids), 1, 96, arguments, 0, nullptr};
    HIP_OK(hipSetDevice(device));
    HIP_OK(hipStreamCreate(&launches[device].stream));
  }
  HIP_OK(hipLaunchCooperativeKernelMultiDevice(launches, 2, 0));
  for (int device = 0; device < 2; device++) {
    HIP_OK(hipSetDevice(device));
    checkExpectations();
  }
}
