// A kernel's fault is an error that names it. The program's own signals stay its own.
#include <hip/hip_runtime.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>

#include <cfenv>

#include "cases.h"

__global__ void storeAt(int* address) { address[threadIdx.x] = 1; }

__global__ void trapAfterBarrier() {
  __syncthreads();
  if (blockIdx.x == 5 && threadIdx.x == 3) __builtin_trap();
  __syncthreads();
}

__device__ int descend(int depth) {
  volatile int frame[64];
  frame[depth % 64] = depth;
  return depth < 0 ? 0 : descend(depth + 1) ^ frame[depth % 64];
}

__global__ void overflow(int* out) { *out = descend(0); }

__global__ void overflowOnFiber(int* out) {
  __syncthreads();
  *out = descend(0);
}

__global__ void assertThat(bool truth) { assert(truth); }

__global__ void freeTwice() {
  void* volatile block = malloc(8);
  free(block);
  free(block);
}

static void checkRecoveryFrom(hipError_t error) {
  CHECK_EQ(hipDeviceSynchronize(), error);
  HIP_OK(hipDeviceReset());
  int* word;
  HIP_OK(hipHostMalloc(&word, sizeof(int)));
  storeAt<<<1, 1>>>(word);
  HIP_OK(hipDeviceSynchronize());
  CHECK_EQ(*word, 1);
}

CASE(bad_address) {
  for (int round = 0; round < 3; round++) {
    storeAt<<<64, 64>>>(reinterpret_cast<int*>(0x100));
    checkRecoveryFrom(hipErrorIllegalAddress);
  }
}

CASE(trap) {
  trapAfterBarrier<<<16, 40>>>();
  checkRecoveryFrom(hipErrorLaunchFailure);
}

CASE(stack_overflow) {
  for (const auto kernel : {overflow, overflowOnFiber}) {
    kernel<<<1, 2>>>(nullptr);
    checkRecoveryFrom(hipErrorLaunchFailure);
  }
}

CASE(assertion) {
  assertThat<<<1, 1>>>(false);
  checkRecoveryFrom(hipErrorAssert);
}

CASE(double_free) {
  freeTwice<<<1, 1>>>();
  checkRecoveryFrom(hipErrorLaunchFailure);
}

CASE(overflow_under_a_thread_with_a_small_stack) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 64 << 10);
  pthread_t thread;
  const auto body = [](void*) -> void* {
    overflow<<<1, 1>>>(nullptr);
    checkRecoveryFrom(hipErrorLaunchFailure);
    return nullptr;
  };
  CHECK_EQ(pthread_create(&thread, &attributes, body, nullptr), 0);
  pthread_join(thread, nullptr);
}

CASE(a_handler_set_later_gets_the_hosts_faults_only) {
  static sigjmp_buf escape;
  static int calls;
  assertThat<<<1, 1>>>(true);
  HIP_OK(hipDeviceSynchronize());
  signal(SIGSEGV, [](int) { siglongjmp(escape, ++calls); });
  storeAt<<<1, 1>>>(nullptr);
  checkRecoveryFrom(hipErrorIllegalAddress);
  CHECK_EQ(calls, 0);
  if (sigsetjmp(escape, true) == 0) *reinterpret_cast<volatile int*>(0x100) = 1;
  CHECK_EQ(calls, 1);
}

__global__ void third(float* value) { *value /= 3; }

CASE(the_hosts_rounding_mode_stays_out_of_kernels) {
  float* value;
  HIP_OK(hipHostMalloc(&value, sizeof(float)));
  *value = 1;
  fesetround(FE_DOWNWARD);
  third<<<1, 1>>>(value);
  HIP_OK(hipDeviceSynchronize());
  CHECK_EQ(fegetround(), FE_DOWNWARD);
  CHECK_EQ(*value, 0x1.555556p-2f);
}

CASE(host_fault) {
  assertThat<<<1, 1>>>(true);
  HIP_OK(hipDeviceSynchronize());
  *reinterpret_cast<volatile int*>(0x100) = 1;
}
