#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>

#include "bench.h"

double bench::milliseconds() {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

int bench::serve(int argc, char** argv, double (*measure)(const char* name)) {
  const char* request = argc > 1 ? argv[1] : "";
  if (std::strcmp(request, "--serve") != 0) {
    double least = INFINITY;
    for (int run = 0; run < 10; run++) least = std::min(least, measure(request));
    std::printf("%.6g\n", least);
    return 0;
  }
  for (char line[64]; std::fgets(line, sizeof line, stdin);) {
    line[std::strcspn(line, "\n")] = 0;
    // A peer ran last, so the caches are cold and the threads asleep.
    measure(line);
    std::printf("%.6g\n", measure(line));
    std::fflush(stdout);
  }
  return 0;
}
