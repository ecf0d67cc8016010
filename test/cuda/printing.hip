// What the driver's own printf would get wrong. Every case holds on the CPU too.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <string>
#include <vector>

#include "helpers.h"

template <typename Body>
__global__ void run(Body body) {
  body();
}

template <typename Body>
std::string printedBy(int blocks, int threads, Body body) {
  const int file = memfd_create("output", 0);
  dup2(file, STDOUT_FILENO);
  run<<<blocks, threads>>>(body);
  finish();
  std::string text(lseek(file, 0, SEEK_END), '\0');
  CHECK_EQ(pread(file, text.data(), text.size(), 0), text.size());
  return text;
}

// The host's printf is the reference.
#define CHECK_PRINTS(...)                                                                   \
  do {                                                                                      \
    char expected[1000];                                                                    \
    int* length = managed<int>();                                                           \
    const auto text = printedBy(1, 1, [=] __device__() { *length = printf(__VA_ARGS__); }); \
    CHECK_EQ(*length, snprintf(expected, sizeof expected, __VA_ARGS__));                    \
    if (text != expected) std::fprintf(stderr, "printed %s\n", text.c_str());               \
    CHECK(text == expected);                                                                \
  } while (false)

#define FIVE_TIMES(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#define FIVE_FORMATS(text) text text text text text

__global__ void setInAnotherFile(int* value) { *value = 1; }

CASE(formatsAreTheHosts) {
  CHECK_PRINTS("plain, 100%%");
  CHECK_PRINTS("%zu %td %jd %hhd %hx %lu %c", size_t{1} << 40, ptrdiff_t{-2}, intmax_t{-3}, char{-4}, short{5}, 6ul,
               '7');
  CHECK_PRINTS("%*.*f|%-*d|%.*s|%.2s|%5s|%s|%d", 8, 2, 1.5, -4, 7, 3, "abcdef", "xyz", "a", "", 9);
  CHECK_PRINTS("%a %A %F %G %e %+05d % d %#o %p", 1.5, 0.1, 2.0, 1e-9, 3.0, 1, 2, 8, reinterpret_cast<void*>(16));
  CHECK_PRINTS(FIVE_FORMATS(FIVE_FORMATS("%d %g %s,")), FIVE_TIMES(FIVE_TIMES(1, 2.5, "three")));
}

CASE(stringsComeFromAnyMemoryAndHaveAnyLength) {
  constexpr int kLength = 20000;
  char* large = managed<char>(kLength + 1);
  std::fill_n(large, kLength, 'x');
  const std::string text = printedBy(1, 2, [=] __device__() {
    __shared__ char shared[2][2];
    char own[] = {static_cast<char>('a' + threadIdx.x), '\0'};
    shared[threadIdx.x][0] = '0' + threadIdx.x;
    shared[threadIdx.x][1] = '!';
    printf("%s%.1s%s\n", own, shared[threadIdx.x], large + threadIdx.x * (kLength - 1));
  });
  CHECK(text == "a0" + std::string(large) + "\nb1x\n");
}

CASE(noLineIsLost) {
  constexpr int kBlocks = 400, kThreads = 250;
  const std::string text = printedBy(kBlocks, kThreads, [] __device__() {
    const int index = blockIdx.x * blockDim.x + threadIdx.x;
    index % 3 ? printf("%06d\n", index) : printf("%s%06d%c", "", index, '\n');
  });
  CHECK_EQ(text.size(), kBlocks * kThreads * 7);
  std::vector<int> counts(kBlocks * kThreads);
  for (size_t at = 0; at < text.size(); at += 7) counts.at(std::stoi(text.substr(at, 6)))++;
  CHECK_EQ(std::count(counts.begin(), counts.end(), 1), counts.size());
}
