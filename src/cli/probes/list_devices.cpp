// What `rosehip info` prints. It is an ordinary HIP program, so it sees what any other would.
#include <hip/hip_runtime_api.h>

#include <cstdio>

static void describe(int index, const hipDeviceProp_t& device) {
  std::printf("Device %d: %s\n", index, device.name);
  std::printf("  Architecture       %s\n", device.gcnArchName);
  std::printf("  Compute units      %d\n", device.multiProcessorCount);
  std::printf("  Warp size          %d\n", device.warpSize);
  std::printf("  Memory             %.1f GiB\n", static_cast<double>(device.totalGlobalMem) / (1 << 30));
  std::printf("  Shared memory      %zu KiB a block\n", device.sharedMemPerBlock >> 10);
  std::printf("  Threads a block    %d\n", device.maxThreadsPerBlock);
}

int main() {
  int count = 0;
  // The library says in one line why it has no device.
  if (hipGetDeviceCount(&count) != hipSuccess) return 1;
  for (int index = 0; index < count; index++) {
    hipDeviceProp_t device;
    if (hipError_t error = hipGetDeviceProperties(&device, index); error != hipSuccess) {
      std::fprintf(stderr, "rosehip: device %d: %s\n", index, hipGetErrorString(error));
      return 1;
    }
    describe(index, device);
  }
}
