// Prints the milliseconds from exec to the end of a first kernel, the peak resident megabytes by then, and the
// percentage of a core that the process uses once it is idle.
#include <time.h>
#include <unistd.h>

#include "hip_check.h"

__global__ void mark(int* flag) { *flag = 1; }

double millisecondsOn(clockid_t clock) {
  timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

double peakMegabytes() {
  FILE* status = fopen("/proc/self/status", "r");
  long kibibytes = 0;
  for (char line[256]; fgets(line, sizeof line, status);) sscanf(line, "VmHWM: %ld", &kibibytes);
  fclose(status);
  return kibibytes * 1024 / 1e6;
}

int main(int argc, char** argv) {
  // It starts itself again, so that the time includes loading and excludes the parent's fork.
  if (argc == 1) {
    char start[32];
    snprintf(start, sizeof start, "%f", millisecondsOn(CLOCK_MONOTONIC));
    return execl("/proc/self/exe", argv[0], start, nullptr);
  }

  int* flag;
  must(hipMalloc(&flag, sizeof *flag));
  mark<<<1, 1>>>(flag);
  must(hipGetLastError());
  must(hipDeviceSynchronize());
  double elapsed = millisecondsOn(CLOCK_MONOTONIC) - atof(argv[1]);
  double megabytes = peakMegabytes();

  constexpr int settleMs = 20, idleMs = 100;
  usleep(settleMs * 1000);
  double before = millisecondsOn(CLOCK_PROCESS_CPUTIME_ID);
  usleep(idleMs * 1000);
  printf("%f %f %f\n", elapsed, megabytes, 100 * (millisecondsOn(CLOCK_PROCESS_CPUTIME_ID) - before) / idleMs);
}
