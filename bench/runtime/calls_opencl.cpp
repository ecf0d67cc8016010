// OpenCL's side of calls.hip: the measures "latency" and "enqueue".
#include <string.h>

#include "bench.h"
#include "opencl.h"

constexpr int launches = 1000;

double measure(const char* name) {
  static cl_kernel empty = opencl::kernelNamed("empty");
  bool waitForEach = !strcmp(name, "latency");
  double time = bench::timed([=] {
    for (int i = 0; i < launches; i++) {
      opencl::launch(empty, 1, 1);
      if (waitForEach) opencl::finish();
    }
  });
  opencl::finish();
  return time / launches;
}

int main(int argc, char** argv) {
  opencl::start("kernel void empty() {}");
  return bench::serve(argc, argv, measure);
}
