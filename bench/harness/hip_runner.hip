// Runs the kernel whose folder is on the include path. It builds with hipcc, and with nvcc through ../cuda.
#include <hip/hip_runtime.h>

#include "bench.h"
#include "hip_check.h"

#define LAUNCH(kernel, grid, block, ...) kernel<<<grid, block>>>(__VA_ARGS__)

using namespace bench;
#include "kernel.hip"
#include "problem.h"

void* bench::deviceAllocate(size_t bytes) {
  void* memory;
  must(hipMalloc(&memory, bytes));
  return memory;
}

void bench::upload(void* device, const void* host, size_t bytes) {
  must(hipMemcpy(device, host, bytes, hipMemcpyHostToDevice));
}

void bench::download(void* host, void* device, size_t bytes) {
  must(hipMemcpy(host, device, bytes, hipMemcpyDeviceToHost));
}

void bench::finish() {
  must(hipGetLastError());
  must(hipDeviceSynchronize());
}

int main(int argc, char** argv) {
  static Problem problem;
  return serveKernel(argc, argv, [] { problem.launch(); }, [] { problem.check(); });
}
