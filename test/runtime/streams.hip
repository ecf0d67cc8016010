#include <hip/hip_runtime.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <thread>
#include <vector>

#include "gate.h"

__global__ void copyPlusOne(int* to, const int* from) { *to = *from + 1; }

template <typename Body>
void inThreads(int count, Body body) {
  std::vector<std::thread> threads;
  for (int index = 0; index < count; index++) threads.emplace_back(body, index);
  for (std::thread& thread : threads) thread.join();
}

CASE(null_stream_waits_for_blocking_streams) {
  int* values = pinned(2);
  hipStream_t stream = newStream();
  Gate gate;
  gate.hold(stream);
  store<<<1, 1, 0, stream>>>(values, 41);
  CHECK_EQ(hipStreamQuery(nullptr), hipErrorNotReady);
  copyPlusOne<<<1, 1>>>(values + 1, values);
  gate.open();
  HIP_OK(hipStreamSynchronize(nullptr));
  CHECK_EQ(values[1], 42);
}

CASE(blocking_streams_wait_for_the_null_stream) {
  int* values = pinned(3);
  Gate gate;
  gate.hold(nullptr);
  store<<<1, 1>>>(values, 41);
  copyPlusOne<<<1, 1, 0, newStream()>>>(values + 1, values);
  copyPlusOne<<<1, 1, 0, hipStreamPerThread>>>(values + 2, values);
  gate.open();
  HIP_OK(hipDeviceSynchronize());
  CHECK_EQ(values[1], 42);
  CHECK_EQ(values[2], 42);
}

CASE(non_blocking_streams_ignore_the_null_stream) {
  int* value = pinned();
  hipStream_t stream = newStream(hipStreamNonBlocking);
  Gate gate;
  gate.hold(nullptr);
  store<<<1, 1, 0, stream>>>(value, 1);
  HIP_OK(hipStreamSynchronize(stream));
  CHECK_EQ(*value, 1);
  CHECK_EQ(hipStreamQuery(nullptr), hipErrorNotReady);
  CHECK_EQ(hipGetLastError(), hipSuccess);
  gate.open();
}

CASE(each_thread_has_a_stream_of_its_own) {
  int* value = pinned();
  Gate gate;
  gate.hold(hipStreamPerThread);
  std::thread([&] {
    store<<<1, 1, 0, hipStreamPerThread>>>(value, 1);
    HIP_OK(hipStreamSynchronize(hipStreamPerThread));
  }).join();
  CHECK_EQ(*value, 1);
  CHECK_EQ(hipStreamQuery(hipStreamPerThread), hipErrorNotReady);
  CHECK_EQ(hipStreamQuery_spt(nullptr), hipErrorNotReady);
  gate.open();
}

CASE(a_wait_keeps_the_record_that_it_saw) {
  int* values = pinned(2);
  hipStream_t first = newStream(hipStreamNonBlocking), second = newStream(hipStreamNonBlocking);
  hipStream_t idle = newStream(hipStreamNonBlocking);
  hipEvent_t event = newEvent();
  Gate gate;
  gate.hold(first);
  store<<<1, 1, 0, first>>>(values, 41);
  HIP_OK(hipEventRecord(event, first));
  HIP_OK(hipStreamWaitEvent(second, event));
  CHECK_EQ(hipEventQuery(event), hipErrorNotReady);
  HIP_OK(hipEventRecord(event, idle));
  HIP_OK(hipEventSynchronize(event));
  HIP_OK(hipEventDestroy(event));
  CHECK_EQ(hipStreamQuery(second), hipErrorNotReady);
  gate.open();
  copyPlusOne<<<1, 1, 0, second>>>(values + 1, values);
  HIP_OK(hipStreamSynchronize(second));
  CHECK_EQ(values[1], 42);
}

CASE(threads_record_one_event) {
  constexpr int kThreads = 8;
  int* values = pinned(kThreads);
  hipStream_t stream = newStream();
  hipEvent_t event = newEvent();
  for (int round = 1; round <= 50; round++) {
    inThreads(kThreads, [&](int index) {
      store<<<1, 1, 0, stream>>>(values + index, round);
      HIP_OK(hipEventRecord(event, stream));
    });
    HIP_OK(hipStreamWaitEvent(stream, event));
    while (hipEventQuery(event) == hipErrorNotReady) sched_yield();
    for (int index = 0; index < kThreads; index++) CHECK_EQ(values[index], round);
  }
}

__global__ void spinFor(long long ticks) {
  for (long long start = clock64(); clock64() - start < ticks;) {
  }
}

CASE(events_time_what_the_clock_rate_promises) {
  int kilohertz;
  HIP_OK(hipDeviceGetAttribute(&kilohertz, hipDeviceAttributeClockRate, 0));
  hipEvent_t start = newEvent(), stop = newEvent(), untimed = newEvent(hipEventDisableTiming);
  float milliseconds;
  CHECK_EQ(hipEventElapsedTime(&milliseconds, start, stop), hipErrorInvalidHandle);
  HIP_OK(hipEventRecord(start));
  spinFor<<<1, 1>>>(20LL * kilohertz);
  HIP_OK(hipEventRecord(stop));
  HIP_OK(hipEventRecord(untimed));
  HIP_OK(hipEventSynchronize(untimed));
  HIP_OK(hipEventElapsedTime(&milliseconds, start, stop));
  CHECK(milliseconds >= 19);
  CHECK_EQ(hipEventElapsedTime(&milliseconds, start, untimed), hipErrorInvalidHandle);
}

struct Observed {
  hipStream_t stream;
  int* value;
  std::atomic<int> good{0};
};

CASE(callbacks_from_many_threads_follow_the_work) {
  constexpr int kThreads = 200;
  Observed observed{newStream(hipStreamNonBlocking), pinned()};
  Gate gate;
  gate.hold(observed.stream);
  store<<<1, 1, 0, observed.stream>>>(observed.value, 7);
  inThreads(kThreads, [&](int) {
    auto callback = [](hipStream_t stream, hipError_t status, void* data) {
      auto& seen = *static_cast<Observed*>(data);
      seen.good += stream == seen.stream && status == hipSuccess && *seen.value == 7;
    };
    HIP_OK(hipStreamAddCallback(observed.stream, callback, &observed, 0));
  });
  gate.open();
  // No further HIP call is needed.
  while (observed.good < kThreads) sched_yield();
}

CASE(user_data_keeps_all_its_bits) {
  static void* seen;
  void* data = reinterpret_cast<void*>(0xfedcba9876543211);
  HIP_OK(hipLaunchHostFunc(nullptr, [](void* data) { seen = data; }, data));
  HIP_OK(hipDeviceSynchronize());
  CHECK_EQ(seen, data);
}

CASE(destroying_a_stream_finishes_its_work) {
  int* value = pinned();
  hipStream_t stream = newStream();
  spinFor<<<1, 1, 0, stream>>>(1000000);
  store<<<1, 1, 0, stream>>>(value, 1);
  HIP_OK(hipStreamDestroy(stream));
  CHECK_EQ(*value, 1);
  CHECK_EQ(hipStreamQuery(stream), hipErrorContextIsDestroyed);
  CHECK_EQ(hipStreamDestroy(stream), hipErrorContextIsDestroyed);
  CHECK(newStream() != stream);
  CHECK_EQ(hipStreamDestroy(nullptr), hipErrorInvalidHandle);
  CHECK_EQ(hipStreamDestroy(hipStreamPerThread), hipErrorInvalidHandle);
  CHECK_EQ(hipStreamQuery(reinterpret_cast<hipStream_t>(newEvent())), hipErrorContextIsDestroyed);
}

CASE(priorities_are_clamped) {
  int least, greatest, priority;
  HIP_OK(hipDeviceGetStreamPriorityRange(&least, &greatest));
  hipStream_t stream;
  HIP_OK(hipStreamCreateWithPriority(&stream, hipStreamNonBlocking, greatest - 100));
  HIP_OK(hipStreamGetPriority(stream, &priority));
  CHECK_EQ(priority, greatest);
  unsigned flags;
  HIP_OK(hipStreamGetFlags(stream, &flags));
  CHECK_EQ(flags, hipStreamNonBlocking);
}

CASE(cu_masks_read_back) {
  int units;
  HIP_OK(hipDeviceGetAttribute(&units, hipDeviceAttributeMultiprocessorCount, 0));
  auto readBack = [](std::vector<uint32_t> mask) {
    hipStream_t stream;
    HIP_OK(hipExtStreamCreateWithCUMask(&stream, mask.size(), mask.data()));
    mask.assign(64, 0);
    HIP_OK(hipExtStreamGetCUMask(stream, mask.size(), mask.data()));
    int count = 0;
    for (uint32_t word : mask) count += __builtin_popcount(word);
    return count;
  };
  CHECK_EQ(readBack({1}), 1);
  CHECK_EQ(readBack({0}), units);
  CHECK_EQ(readBack(std::vector<uint32_t>(64, ~0u)), units);
}

CASE(streams_write_and_wait_for_values) {
  auto* words = pinned<uint64_t>(2);
  constexpr uint64_t kOdd = 0x7edcba9876543211;
  hipStream_t waiter = newStream(hipStreamNonBlocking), writer = newStream(hipStreamNonBlocking);
  HIP_OK(hipStreamWaitValue64(waiter, words, kOdd, hipStreamWaitValueEq));
  HIP_OK(hipStreamWriteValue32(waiter, words + 1, 0xfffffffe, 0));
  HIP_OK(hipStreamWriteValue64(writer, words, kOdd - 1, 0));
  HIP_OK(hipStreamSynchronize(writer));
  CHECK_EQ(hipStreamQuery(waiter), hipErrorNotReady);

  hipStreamBatchMemOpParams write{};
  write.writeValue = {hipStreamMemOpWriteValue64, words, {.value64 = kOdd}, 0, nullptr};
  HIP_OK(hipStreamBatchMemOp(writer, 1, &write, 0));
  HIP_OK(hipStreamSynchronize(waiter));
  CHECK_EQ(words[1], 0xfffffffe);
  uint32_t pageable;
  CHECK_EQ(hipStreamWriteValue32(writer, &pageable, 1, 0), hipErrorInvalidValue);
}

CASE(an_event_reaches_another_process) {
  int toChild[2], toParent[2];
  CHECK(pipe(toChild) == 0 && pipe(toParent) == 0);
  hipIpcEventHandle_t handle;
  char byte = 0;
  if (fork() == 0) {
    CHECK_EQ(read(toChild[0], &handle, sizeof handle), sizeof handle);
    hipEvent_t event;
    HIP_OK(hipIpcOpenEventHandle(&event, handle));
    hipStream_t stream = newStream();
    HIP_OK(hipStreamWaitEvent(stream, event));
    CHECK_EQ(hipEventQuery(event), hipErrorNotReady);
    CHECK_EQ(hipStreamQuery(stream), hipErrorNotReady);
    CHECK_EQ(write(toParent[1], &byte, 1), 1);
    HIP_OK(hipEventSynchronize(event));
    HIP_OK(hipStreamSynchronize(stream));
    HIP_OK(hipEventDestroy(event));
    cases::end(0);
  }
  close(toParent[1]);
  hipEvent_t event = newEvent(hipEventInterprocess | hipEventDisableTiming);
  Gate gate;
  gate.hold(nullptr);
  HIP_OK(hipEventRecord(event));
  HIP_OK(hipIpcGetEventHandle(&handle, event));
  CHECK_EQ(write(toChild[1], &handle, sizeof handle), sizeof handle);
  CHECK_EQ(read(toParent[0], &byte, 1), 1);
  gate.open();
  int status;
  wait(&status);
  CHECK_EQ(status, 0);
}
