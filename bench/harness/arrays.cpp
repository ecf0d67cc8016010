#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>
#include <vector>

#include "bench.h"

namespace bench {
namespace {

struct Buffer {
  Role role;
  size_t bytes;
  void *host, *device;
  std::vector<char> first;
};

std::vector<Buffer> buffers;
void (*runKernel)();

double measure(const char* request) {
  if (std::strcmp(request, "device bytes") == 0) {
    double bytes = 0;
    for (const Buffer& buffer : buffers) bytes += buffer.bytes;
    return bytes;
  }
  for (Buffer& buffer : buffers) {
    if (buffer.role == Role::updated) upload(buffer.device, buffer.first.data(), buffer.bytes);
  }
  finish();
  return timed([] {
    runKernel();
    finish();
  });
}

}  // namespace

uint32_t randomBits() {
  static std::mt19937 generator(1);
  return generator();
}

void expect(size_t index, double actual, double expected, double tolerance) {
  if (fabs(actual - expected) <= tolerance * std::max(1.0, fabs(expected))) return;
  std::fprintf(stderr, "wrong result at %zu: %.9g, expected %.9g\n", index, actual, expected);
  std::_Exit(1);
}

void addArray(Role role, size_t bytes, void** host, void** device) {
  *host = std::aligned_alloc(64, (bytes + 63) / 64 * 64);
  // An output that a kernel forgets to write must not look right.
  std::memset(*host, role == Role::output ? 0xff : 0, bytes);
  *device = deviceAllocate(bytes);
  buffers.push_back({role, bytes, *host, *device, {}});
}

int serveKernel(int argc, char** argv, void (*run)(), void (*check)()) {
  runKernel = run;
  for (Buffer& buffer : buffers) {
    upload(buffer.device, buffer.host, buffer.bytes);
    const char* bytes = static_cast<const char*>(buffer.host);
    if (buffer.role == Role::updated) buffer.first.assign(bytes, bytes + buffer.bytes);
  }
  measure("");
  for (Buffer& buffer : buffers) {
    if (buffer.role != Role::input) download(buffer.host, buffer.device, buffer.bytes);
  }
  check();
  return serve(argc, argv, measure);
}

}  // namespace bench
