// What a kernel's problem.h is written with. Each runner (HIP, OpenCL, OpenMP) supplies the device functions.
// It includes little, so that the time to build a kernel is the compiler's.
#pragma once
#include <math.h>
#include <stddef.h>
#include <stdint.h>

namespace bench {

void* deviceAllocate(size_t bytes);
void upload(void* device, const void* host, size_t bytes);
void download(void* host, void* device, size_t bytes);
void finish();

// Seeded, so every runner sees the same data.
uint32_t randomBits();
inline float randomIn(float low, float high) { return low + (high - low) * (randomBits() >> 8) * 0x1p-24f; }

// Ends the program unless |actual - expected| <= tolerance * max(1, |expected|).
void expect(size_t index, double actual, double expected, double tolerance = 0);

// An `updated` array is both read and written, so it gets its first values back before each run.
enum class Role { input, output, updated };
void addArray(Role role, size_t bytes, void** host, void** device);

// `host` holds the first values until the first run, and the results from then on.
template <typename T>
struct Array {
  Array(Role role, size_t count) {
    void *onHost, *onDevice;
    addArray(role, count * sizeof(T), &onHost, &onDevice);
    host = static_cast<T*>(onHost);
    device = static_cast<T*>(onDevice);
  }
  T *host, *device;
};

template <typename Make>
auto input(size_t count, Make valueAt, Role role = Role::input) {
  Array<decltype(valueAt(0))> array(role, count);
  for (size_t i = 0; i < count; i++) array.host[i] = valueAt(i);
  return array;
}

inline Array<float> randomFloats(size_t count, float low, float high) {
  return input(count, [=](size_t) { return randomIn(low, high); });
}

template <typename T>
Array<T> randomIntegers(size_t count, uint32_t limit) {
  return input(count, [=](size_t) { return T(randomBits() % limit); });
}

template <typename T>
Array<T> output(size_t count) {
  return {Role::output, count};
}

template <typename T>
Array<T> zeroedEachRun(size_t count) {
  return {Role::updated, count};
}

// With BENCH_GPU, each kernel has work for over 200 microseconds of an H100.
constexpr int sized([[maybe_unused]] int forCpu, [[maybe_unused]] int forGpu) {
#ifdef BENCH_GPU
  return forGpu;
#else
  return forCpu;
#endif
}

// At a GPU's sizes, a costly check looks at one result in this many.
constexpr int sampleStride = sized(1, 61);

constexpr unsigned blocksFor(size_t count, unsigned blockSize) { return (count + blockSize - 1) / blockSize; }

// Checks a first run, then times further ones as serve() is asked to.
int serveKernel(int argc, char** argv, void (*run)(), void (*check)());

// With --serve, answers each line of input with one measurement. Otherwise prints the least of ten.
int serve(int argc, char** argv, double (*measure)(const char* name));

double milliseconds();

template <typename Work>
double timed(Work work) {
  double start = milliseconds();
  work();
  return milliseconds() - start;
}

}  // namespace bench
