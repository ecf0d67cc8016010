// Atomics on global and shared memory, and the idioms that are built from them.
#include <hip/hip_runtime.h>

#include "on_device.h"

constexpr int blocks = 8, threads = 100;

template <class T> struct Cells {
  T sum, difference, least, most, swapped, sumOfSwapped, retried, bits;
};

template <class T> __device__ void update(Cells<T>& cells, T mine) {
  atomicAdd(&cells.sum, mine);
  atomicSub_system(&cells.difference, mine);
  atomicMin(&cells.least, mine - 50);
  atomicMax(&cells.most, mine);
  atomicAdd(&cells.sumOfSwapped, atomicExch(&cells.swapped, mine));
  for (T seen = 0, found; (found = atomicCAS(&cells.retried, seen, seen + 1)) != seen;) seen = found;
  if constexpr (std::is_integral_v<T>) {
    atomicOr(&cells.bits, T(1) << threadIdx.x % 16);
    atomicAnd(&cells.bits, ~T(0x10000));
    atomicXor(&cells.bits, T(0x20000));
  }
}

// Each thread's value is its index.
template <class T> __host__ __device__ bool isComplete(const Cells<T>& cells, int blockCount) {
  const T sum = blockCount * threads * (threads - 1) / 2;
  return cells.sum == sum && cells.difference == T(0) - sum && cells.least == (std::is_signed_v<T> ? T(-50) : 0) &&
         cells.most == threads - 1 && cells.swapped + cells.sumOfSwapped == sum &&
         cells.retried == T(blockCount * threads) && cells.bits == (std::is_integral_v<T> ? 0xffff : 0);
}

template <class T> void checkOperations() {
  Cells<T>* const global = sharedArray<Cells<T>>(1);
  onDevice(blocks, threads, [=] __device__() {
    __shared__ Cells<T> shared;
    if (threadIdx.x == 0) shared = {};
    __syncthreads();
    update(shared, T(threadIdx.x));
    update(*global, T(threadIdx.x));
    __syncthreads();
    EXPECT(isComplete(shared, 1));
  });
  CHECK(isComplete(*global, blocks));
}

CASE(integer_operations) {
  checkOperations<int>();
  checkOperations<unsigned long long>();
}

CASE(floating_operations) {
  checkOperations<float>();
  checkOperations<double>();
}

CASE(wrapping_counters) {
  unsigned* const counters = sharedArray<unsigned>(2);
  onDevice(blocks, threads, [=] __device__() {
    EXPECT(atomicInc(counters, 6) <= 6 && atomicDec(counters + 1, 6) <= 6);
  });
  CHECK_EQ(counters[0], blocks * threads % 7);
  CHECK_EQ(counters[1], 7 - blocks * threads % 7);
}

CASE(lock_taken_inside_a_retry_loop) {
  int* const lockAndCount = sharedArray<int>(2);
  onDevice(blocks, threads, [=] __device__() {
    for (bool done = false; !done;) {
      if (atomicCAS(lockAndCount, 0, 1) == 0) {
        __threadfence();
        static_cast<volatile int*>(lockAndCount)[1] = static_cast<volatile int*>(lockAndCount)[1] + 1;
        __threadfence();
        atomicExch(lockAndCount, 0);
        done = true;
      }
    }
  });
  CHECK_EQ(lockAndCount[1], blocks * threads);
}

CASE(block_polls_an_earlier_block) {
  int* const totals = sharedArray<int>(65);
  totals[0] = 1;
  onDevice(64, 32, [=] __device__() {
    if (threadIdx.x != 0) return;
    int before = 0;
    while (before == 0) before = __hip_atomic_load(totals + blockIdx.x, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_AGENT);
    __hip_atomic_store(totals + blockIdx.x + 1, before + 2, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_AGENT);
  });
  CHECK_EQ(totals[64], 129);
}
