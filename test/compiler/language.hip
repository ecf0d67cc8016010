#include <hip/hip_runtime.h>

#include "launch.h"

struct Empty {};
struct alignas(32) Aligned {
  int value;
};
struct Mixed {
  char tag;
  double weights[3];
  short count;
};

__global__ void takeEveryKind(bool flag, long* out, char letter, Mixed mixed, Empty, Aligned aligned, __int128 wide,
                              float3 vector, const int& referred) {
  const long seen[] = {flag, letter, mixed.tag, long(mixed.weights[mixed.count]), aligned.value,
                       long(wide >> 64), long(vector.z), referred};
  for (long value : seen) *out++ = value;
}

CASE(kernel_arguments_of_every_kind) {
  long* out = managed<long>(8);
  int* referred = managed<int>();
  *referred = 8;
  Mixed mixed{3, {0, 0, 4}, 2};
  float3 vector = make_float3(0, 0, 7);
  takeEveryKind<<<1, 1>>>(true, out, 2, mixed, {}, {5}, __int128(6) << 64, vector, *referred);
  finish();
  for (int i = 0; i < 8; i++) CHECK_EQ(out[i], i + 1);
}

__device__ __attribute__((noinline)) void addTo(double* weight, int amount) { *weight += amount; }

__global__ void changeArgument(int* out, Mixed mixed) {
  addTo(&mixed.weights[threadIdx.x % 3], threadIdx.x);
  __syncthreads();
  out[threadIdx.x] = mixed.weights[0] + mixed.weights[1] + mixed.weights[2];
}

CASE(each_thread_changes_its_own_copy_of_an_argument) {
  int* out = managed<int>(70);
  changeArgument<<<2, 70>>>(out, Mixed{0, {1, 2, 3}, 0});
  finish();
  for (int i = 0; i < 70; i++) CHECK_EQ(out[i], 6 + i);
}

#pragma pack(push, 8)
struct Packed {
  long before;
  __int128 wide;
  int after;
};
#pragma pack(pop)

__device__ Packed packedTable[2] = {{1, 2, 3}, {4, 5, 6}};
__device__ __attribute__((noinline)) Packed bumped(Packed packed) {
  return {packed.before, packed.wide, packed.after + 1};
}

__global__ void usePacked(Packed* out, Packed given, int index) {
  out[0] = bumped(given);
  out[1].after = packedTable[index].after;
  out[1].wide = packedTable[1].wide;
}

CASE(packed_128_bit_fields_stay_where_the_host_has_them) {
  Packed* out = managed<Packed>(2);
  usePacked<<<1, 1>>>(out, Packed{7, 8, 9}, 1);
  finish();
  CHECK(out[0].before == 7 && out[0].wide == 8 && out[0].after == 10);
  CHECK(out[1].wide == 5 && out[1].after == 6);
  Packed table[2];
  HIP_OK(hipMemcpyFromSymbol(table, HIP_SYMBOL(packedTable), sizeof table));
  CHECK(table[1].before == 4 && table[1].wide == 5 && table[1].after == 6);
}

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int area() const = 0;
};
struct Named {
  __device__ virtual int letters() const { return 0; }
};
struct Square : Named, Shape {
  __device__ explicit Square(int side) : side(side) {}
  __device__ int area() const override { return side * side; }
  int side;
};
struct Dot : Shape {
  __device__ int area() const override { return -1; }
};

__global__ void makeShapes(Shape** shapes) {
  int i = threadIdx.x;
  shapes[i] = i % 3 ? static_cast<Shape*>(new Square(i)) : new Dot;
}

CASE(virtual_calls_work_across_kernels) {
  Shape** shapes = managed<Shape*>(40);
  makeShapes<<<1, 40>>>(shapes);
  int* areas = perThread<int>(40, [=] __device__(int i) {
    int area = shapes[i]->area();
    delete shapes[i];
    return area;
  });
  for (int i = 0; i < 40; i++) CHECK_EQ(areas[i], i % 3 ? i * i : -1);
}

using Operation = int (*)(int);
__device__ int twice(int x) { return 2 * x; }
__device__ int negated(int x) { return -x; }
__device__ Operation operations[] = {twice, negated};

CASE(function_pointers_pass_through_the_host) {
  Operation copies[2];
  HIP_OK(hipMemcpyFromSymbol(copies, HIP_SYMBOL(operations), sizeof copies));
  int* results = perThread<int>(40, [=] __device__(int i) { return copies[i % 2](i); });
  for (int i = 0; i < 40; i++) CHECK_EQ(results[i], i % 2 ? -i : 2 * i);
}

__host__ __device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

CASE(recursion) {
  int* results = perThread<int>(15, [] __device__(int i) { return fibonacci(i); });
  for (int i = 0; i < 15; i++) CHECK_EQ(results[i], fibonacci(i));
}

__managed__ int managedCount = 5;
__managed__ double managedArray[3] = {1, 2, 3};

CASE(managed_variables) {
  CHECK_EQ(managedCount, 5);
  managedArray[2] = 10;
  perThread<int>(4, [] __device__(int) { return atomicAdd(&managedCount, int(managedArray[2])); });
  CHECK_EQ(managedCount, 45);
}

static __device__ int staticVariable = 1;
namespace {
__constant__ int hiddenConstant[2];
}
template <typename T> __device__ T templateVariable = T(3);
__device__ int größe = 4;
__device__ int* A7 = &größe;  // PTX reserves this name.

__device__ int nextTicket() {
  static int tickets = 100;
  return tickets++;
}

CASE(static_template_and_non_ascii_variables) {
  const int values[] = {10, 20};
  HIP_OK(hipMemcpyToSymbol(HIP_SYMBOL(staticVariable), &values[0], sizeof(int)));
  HIP_OK(hipMemcpyToSymbol(HIP_SYMBOL(hiddenConstant), values, sizeof values));
  HIP_OK(hipMemcpyToSymbol(HIP_SYMBOL(größe), &values[1], sizeof(int)));
  auto sum = [] __device__(int) {
    return staticVariable + hiddenConstant[1] + templateVariable<short>++ + *A7 + nextTicket();
  };
  CHECK_EQ(*perThread<int>(1, sum), 153);
  CHECK_EQ(*perThread<int>(1, sum), 155);
  short count;
  HIP_OK(hipMemcpyFromSymbol(&count, HIP_SYMBOL(templateVariable<short>), sizeof count));
  CHECK_EQ(count, 5);
}

__global__ void __launch_bounds__(64) bounded() {}

CASE(launch_bounds_limit_the_block) {
  bounded<<<1, 64>>>();
  finish();
  hipFuncAttributes attributes;
  HIP_OK(hipFuncGetAttributes(&attributes, reinterpret_cast<const void*>(bounded)));
  CHECK_EQ(attributes.maxThreadsPerBlock, 64);
}

CASE(strings_that_look_like_ir_are_left_alone) {
  static constexpr char text[] = "a, addrspace(5) \" addrspacecast ; b";
  char* copy = perThread<char>(sizeof text, [] __device__(int i) { return text[i]; });
  CHECK(strcmp(copy, text) == 0);
}

CASE(empty_assembly_keeps_its_operands) {
  int* results = perThread<int>(3, [] __device__(int i) {
    int other = 10;
#ifdef __HIP_DEVICE_COMPILE__
    asm volatile("" : "+v"(i), "+s"(other) : : "memory");
#endif
    return i - other;
  });
  CHECK_EQ(results[2], -8);
}

__managed__ int setBeforeMain = 1;
__global__ void doubleIt() { setBeforeMain *= 2; }
static const int seenBeforeMain = (doubleIt<<<1, 1>>>(), finish(), setBeforeMain);

CASE(a_static_constructor_may_launch_a_kernel_of_its_file) { CHECK_EQ(seenBeforeMain, 2); }
