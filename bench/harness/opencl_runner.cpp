// Runs the OpenCL twin of the kernel whose folder is on the include path.
#include "bench.h"
#include "opencl.h"

#define LAUNCH(name, grid, block, ...)                    \
  do {                                                    \
    static cl_kernel kernel = opencl::kernelNamed(#name); \
    opencl::launch(kernel, grid, block, __VA_ARGS__);     \
  } while (false)

using namespace bench;
#include "problem.h"

void* bench::deviceAllocate(size_t bytes) {
  cl_int status;
  cl_mem buffer = clCreateBuffer(opencl::context, CL_MEM_READ_WRITE, bytes, nullptr, &status);
  opencl::must(status, "allocate");
  return buffer;
}

void bench::upload(void* device, const void* host, size_t bytes) {
  cl_mem buffer = static_cast<cl_mem>(device);
  opencl::must(clEnqueueWriteBuffer(opencl::queue, buffer, CL_TRUE, 0, bytes, host, 0, nullptr, nullptr), "write");
}

void bench::download(void* host, void* device, size_t bytes) {
  cl_mem buffer = static_cast<cl_mem>(device);
  opencl::must(clEnqueueReadBuffer(opencl::queue, buffer, CL_TRUE, 0, bytes, host, 0, nullptr, nullptr), "read");
}

void bench::finish() { opencl::finish(); }

static const char source[] = {
#embed KERNEL_SOURCE
    , 0};

int main(int argc, char** argv) {
  opencl::start(source);
  static Problem problem;
  return serveKernel(argc, argv, [] { problem.launch(); }, [] { problem.check(); });
}
