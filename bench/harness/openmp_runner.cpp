// Runs the OpenMP version of the kernel whose folder is on the include path.
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "bench.h"
#include "host_types.h"

#define LAUNCH(...)

using namespace bench;
#include "problem.h"

#include "openmp.h"

// An expert asks for huge pages.
void* bench::deviceAllocate(size_t bytes) {
  constexpr size_t hugePage = 2 << 20;
  // Arrays at equal offsets in their pages would compete for the same cache sets.
  static size_t offset = 0;
  offset += 4096 + 320;
  size_t rounded = (bytes + offset + hugePage - 1) / hugePage * hugePage;
  char* memory = static_cast<char*>(aligned_alloc(hugePage, rounded));
  madvise(memory, rounded, MADV_HUGEPAGE);
  return memory + offset;
}

void bench::upload(void* device, const void* host, size_t bytes) { memcpy(device, host, bytes); }
void bench::download(void* host, void* device, size_t bytes) { memcpy(host, device, bytes); }
void bench::finish() {}

int main(int argc, char** argv) {
  static Problem problem;
  return serveKernel(argc, argv, [] { solve(problem); }, [] { problem.check(); });
}
