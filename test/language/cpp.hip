// C++ and the C library in device code.
#include <hip/hip_runtime.h>

#include <string_view>

#include "on_device.h"

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int area() const = 0;
};

struct Square : Shape {
  int side;
  __device__ explicit Square(int side) : side(side) {}
  __device__ int area() const override { return side * side; }
};

struct Point : Shape {
  __device__ int area() const override { return 0; }
};

CASE(virtual_calls_on_the_heap) {
  onDevice([] __device__() {
    const int t = threadIdx.x;
    const Shape* const shape = t % 2 ? static_cast<Shape*>(new Square(t)) : new Point;
    EXPECT(opaque(shape)->area() == t % 2 * t * t);
    delete shape;
  });
}

CASE(allocations_outlive_their_kernel) {
  char** const blocks = sharedArray<char*>(64);
  onDevice([=] __device__() { blocks[threadIdx.x] = static_cast<char*>(memset(malloc(100), threadIdx.x, 100)); });
  onDevice([=] __device__() {
    char copy[100];
    memcpy(copy, blocks[63 - threadIdx.x], threadIdx.x + 1);
    EXPECT(copy[threadIdx.x] == static_cast<char>(63 - threadIdx.x));
    free(blocks[63 - threadIdx.x]);
  });
}

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ int negated(int n) { return -n; }
__device__ int (*functions[])(int) = {fibonacci, negated};

CASE(recursion_through_function_pointers) {
  onDevice([] __device__() { EXPECT(functions[threadIdx.x % 2](10) == (threadIdx.x % 2 ? -10 : 55)); });
}

CASE(string_views) {
  onDevice([] __device__() {
    const std::string_view text = opaque(+"rose hip") + threadIdx.x % 2;
    EXPECT(text.size() == 8 - threadIdx.x % 2 && text.find(' ') == 4 - threadIdx.x % 2);
    EXPECT((text == "rose hip") == (threadIdx.x % 2 == 0) && text < "rosf");
  });
}

__constant__ int primes[4] = {2, 3, 5, 7};
__managed__ int managedTotal = 5;
template <class T> __device__ T tally = T(1);

CASE(kinds_of_variable) {
  onDevice([] __device__() {
    static int calls;
    if (atomicAdd(&calls, 1) == 63) tally<double> += 0.5;
    atomicAdd(&managedTotal, primes[threadIdx.x % 4]);
  });
  double total = 0;
  HIP_OK(hipMemcpyFromSymbol(&total, tally<double>, sizeof total));
  CHECK_EQ(total, 1.5);
  CHECK_EQ(managedTotal, 5 + 16 * 17);
}

__global__ void __launch_bounds__(64, 2) bounded() {
  HIP_DYNAMIC_SHARED(int, dynamic)
  EXPECT(dynamic == __get_dynamicgroupbaseptr());
}

CASE(launch_bounds_limit_the_block) {
  hipLaunchKernelGGL(bounded, 1, 64, 16, nullptr);
  checkExpectations();
  hipLaunchKernelGGL(bounded, 1, 65, 16, nullptr);
  CHECK(hipGetLastError() != hipSuccess);
}

CASE(clocks_advance) {
  onDevice(1, 1, [] __device__() {
    const long long start = clock64(), wallStart = wall_clock64();
    while (wall_clock64() == wallStart || clock64() == start) {
    }
    EXPECT(clock64() > start && wall_clock64() > wallStart);
  });
}

// language.test.ts checks what the next two print.
CASE(printf_formats) {
  onDevice(1, 3, [] __device__() {
    const char letter = 'a' + threadIdx.x;
    printf("%c|%5.2f|%-4s|%#llx|%*d|%hhu|%%\n", letter, threadIdx.x / 4.0f, "ok", 1ull << 40, 3, -1, char{7});
  });
}

CASE(failed_assertion) {
  runBody<<<1, 8>>>([] __device__() { assert(threadIdx.x != 5); });
  CHECK(hipDeviceSynchronize() != hipSuccess);
}
