// What measure-node.ts does through the Node API, from C++. Times are in milliseconds.
#include <string.h>

#include "../node/square.h"
#include "bench.h"
#include "hip_check.h"

constexpr unsigned length = 25 << 20;
constexpr int runs = 5, launches = 1000;
hipStream_t stream;
float *in, *out;

double measure(const char* name) {
  if (!strcmp(name, "kernel")) {
    return bench::timed([] {
      for (int run = 0; run < runs; run++) square<<<length / 256, 256, 0, stream>>>(out, in, length);
      must(hipStreamSynchronize(stream));
    }) / runs;
  }
  const double time = bench::timed([] {
    for (int launch = 0; launch < launches; launch++) square<<<1, 1, 0, stream>>>(out, in, 1);
  });
  must(hipStreamSynchronize(stream));
  return time / launches;
}

int main(int argc, char** argv) {
  must(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  must(hipMallocAsync(&in, length * sizeof(float), stream));
  must(hipMallocAsync(&out, length * sizeof(float), stream));
  must(hipMemsetAsync(in, 0, length * sizeof(float), stream));
  return bench::serve(argc, argv, measure);
}
