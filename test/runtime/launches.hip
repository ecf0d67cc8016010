#include <hip/hip_runtime.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_ext.h>

#include "gate.h"

struct Mixed {
  char tag;
  double weight;
  short counts[3];
};

__global__ void unpack(char first, Mixed mixed, int* out) {
  *out = first + mixed.tag + static_cast<int>(mixed.weight) + mixed.counts[2];
}

__global__ void countThreads(int* count) { atomicAdd(count, 1); }
__global__ void __launch_bounds__(64) bounded() {}

__global__ void sumAcrossGrid(int* values, int* sum) {
  values[blockIdx.x] = blockIdx.x + 1;
  cooperative_groups::this_grid().sync();
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    for (unsigned block = 0; block < gridDim.x; block++) *sum += values[block];
  }
}

__global__ void swapAcrossDevices(int* values) {
  auto grids = cooperative_groups::this_multi_grid();
  values[grids.grid_rank()] = grids.size() * 10 + grids.grid_rank();
  grids.sync();
  values[2 + grids.grid_rank()] = values[1 - grids.grid_rank()];
}

template <typename Kernel>
void* addressOf(Kernel kernel) {
  return reinterpret_cast<void*>(kernel);
}

static hipFunction_t functionOf(const void* kernel) {
  hipFunction_t function;
  HIP_OK(hipGetFuncBySymbol(&function, kernel));
  return function;
}

CASE(arguments_are_copied_at_the_launch) {
  int* out = pinned(2);
  Gate gate;
  HIP_OK(hipFuncSetAttribute(addressOf(unpack), hipFuncAttributeMaxDynamicSharedMemorySize, 0));
  gate.hold(nullptr);
  Mixed mixed{2, 30.0, {0, 0, 400}};
  unpack<<<1, 1>>>(1, mixed, out);
  mixed.weight = 50;
  hipExtLaunchKernelGGL(unpack, 1, 1, 0, nullptr, nullptr, nullptr, 0, char{1}, mixed, out + 1);
  mixed = {};
  gate.open();
  HIP_OK(hipDeviceSynchronize());
  CHECK_EQ(out[0], 433);
  CHECK_EQ(out[1], 453);
}

CASE(bad_launches_are_refused) {
  int* count = pinned();
  void* arguments[] = {&count};
  auto launch = [&](dim3 grid, dim3 block, size_t sharedBytes = 0) {
    return hipLaunchKernel(addressOf(countThreads), grid, block, arguments, sharedBytes, nullptr);
  };
  // The second round takes the fast path, as the kernel is loaded by then.
  for (int round = 1; round <= 2; round++) {
    CHECK_EQ(launch(0, 1), hipErrorInvalidConfiguration);
    CHECK_EQ(launch(1, dim3(1, 0, 1)), hipErrorInvalidConfiguration);
    CHECK_EQ(launch(1, dim3(32, 32, 2)), hipErrorInvalidConfiguration);
    CHECK_EQ(launch(1, dim3(65536, 65536, 1)), hipErrorInvalidConfiguration);
    CHECK_EQ(launch(1 << 23, 1024), hipErrorInvalidConfiguration);
    CHECK_EQ(launch(1, 1, SIZE_MAX), hipErrorInvalidValue);
    CHECK_EQ(hipLaunchKernel(addressOf(countThreads), 1, 1, nullptr), hipErrorInvalidValue);
    CHECK_EQ(hipLaunchKernel(count, 1, 1, arguments), hipErrorInvalidDeviceFunction);
    CHECK_EQ(hipLaunchKernel(addressOf(bounded), 1, 65, nullptr), hipErrorLaunchFailure);
    HIP_OK(launch(dim3(2, 3, 4), dim3(5, 1, 2)));
    HIP_OK(hipDeviceSynchronize());
    CHECK_EQ(*count, 240 * round);
  }
}

CASE(arguments_may_be_one_buffer) {
  int* count = pinned();
  size_t size = sizeof count;
  void* extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &count, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size, HIP_LAUNCH_PARAM_END};
  hipFunction_t function = functionOf(addressOf(countThreads));
  HIP_OK(hipModuleLaunchKernel(function, 2, 1, 1, 3, 1, 1, 0, nullptr, nullptr, extra));
  HIP_OK(hipExtModuleLaunchKernel(function, 60, 1, 1, 20, 1, 1, 0, nullptr, nullptr, extra));
  CHECK_EQ(hipExtModuleLaunchKernel(function, 61, 1, 1, 20, 1, 1, 0, nullptr, nullptr, extra), hipErrorInvalidValue);
  HIP_OK(hipConfigureCall(0, 0));
  HIP_OK(__hipPushCallConfiguration(10, 60));
  HIP_OK(hipSetupArgument(&count, size, 0));
  HIP_OK(hipLaunchByPtr(addressOf(countThreads)));
  CHECK_EQ(hipLaunchByPtr(addressOf(countThreads)), hipErrorInvalidConfiguration);
  CHECK_EQ(hipLaunchByPtr(addressOf(countThreads)), hipErrorMissingConfiguration);
  HIP_OK(hipDeviceSynchronize());
  CHECK_EQ(*count, 666);
}

CASE(occupancy_respects_launch_bounds) {
  hipFuncAttributes attributes;
  HIP_OK(hipFuncGetAttributes(&attributes, addressOf(bounded)));
  CHECK_EQ(attributes.maxThreadsPerBlock, 64);
  int grid, block, blocks;
  HIP_OK(hipOccupancyMaxPotentialBlockSize(&grid, &block, bounded));
  CHECK(grid > 0 && block > 0 && block <= 64);
  HIP_OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bounded, 128, 0));
  CHECK_EQ(blocks, 0);
}

CASE(a_cooperative_grid_may_fill_the_device) {
  int units, perUnit;
  HIP_OK(hipDeviceGetAttribute(&units, hipDeviceAttributeMultiprocessorCount, 0));
  HIP_OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&perUnit, sumAcrossGrid, 256, 0));
  int blocks = units * perUnit;
  int *values = pinned(blocks), *sum = pinned();
  void* arguments[] = {&values, &sum};
  for (int round = 0; round < 2; round++) {
    HIP_OK(hipLaunchCooperativeKernel(sumAcrossGrid, blocks, 256, arguments, 0, nullptr));
  }
  HIP_OK(hipDeviceSynchronize());
  CHECK_EQ(*sum, blocks * (blocks + 1));
  CHECK_EQ(hipLaunchCooperativeKernel(sumAcrossGrid, blocks + 1, 256, arguments, 0, nullptr),
           hipErrorCooperativeLaunchTooLarge);
}

CASE(several_devices_share_a_cooperative_launch) {
  if (deviceCount() < 2) SKIP("there is one device");
  int* values = pinned(4);
  void* arguments[] = {&values};
  hipLaunchParams launches[2];
  for (int device = 0; device < 2; device++) {
    HIP_OK(hipSetDevice(device));
    launches[device] = {addressOf(swapAcrossDevices), 1, 1, arguments, 0, newStream()};
  }
  HIP_OK(hipLaunchCooperativeKernelMultiDevice(launches, 2, 0));
  CHECK_EQ(values[2], 21);
  CHECK_EQ(values[3], 20);
}
