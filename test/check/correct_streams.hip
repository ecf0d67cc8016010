// Correct uses of streams, graphs and host memory.
#include <hip/hip_runtime.h>

#include <malloc.h>
#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>

#include "mutants.h"

__global__ void twice(int* to, const int* from, int count) {
  if (NEEDED_TEST(globalId() < count)) to[globalId()] = 2 * from[globalId()];
}

CASE(pipeline_of_streams) {
  start();
  int *in = pinnedArray(), *out = pinnedArray(), *a = unwritten(200), *b = unwritten(200);
  hipStream_t upload = newStream(), compute = newStream(), download = newStream();
  for (int round = 0; round < 2; round++) {
    in[5] = round;
    HIP_OK(hipMemcpyAsync(a, in, 800, hipMemcpyHostToDevice, upload));
    NEEDED(HIP_OK(hipStreamWaitEvent(compute, recorded(upload))));
    twice<<<1, kBlock, 0, compute>>>(b, a, 200);
    NEEDED(HIP_OK(hipStreamWaitEvent(download, recorded(compute))));
    HIP_OK(hipMemcpyAsync(out, b, 800, hipMemcpyDeviceToHost, download));
    NEEDED(HIP_OK(hipEventSynchronize(recorded(download))));
    use(out[5]);
  }
  finish();
}

CASE(streams_on_halves_and_the_null_stream) {
  start();
  char* bytes = unwritten<char>();
  for (int half = 0; half < 2; half++) HIP_OK(hipMemsetAsync(bytes + half * 101, 1, 101, newStream(hipStreamDefault)));
  char result[202];
  HIP_OK(hipMemcpy(result, bytes, sizeof result, hipMemcpyDeviceToHost));
  HIP_OK(hipMemsetAsync(bytes, 2, 202, newStream(hipStreamDefault)));
  HIP_OK(hipFree(bytes));
}

CASE(polling_the_stream) {
  start();
  int* out = pinnedArray();
  hipStream_t stream = newStream();
  twice<<<1, 64, 0, stream>>>(out, deviceArray(), 64);
  NEEDED(while (hipStreamQuery(stream) == hipErrorNotReady) std::this_thread::yield());
  use(out[1]);
  finish();
}

CASE(callback_tells_the_host) {
  start();
  static int* out = pinnedArray();
  static std::atomic<bool> isDone;
  hipStream_t stream = newStream();
  twice<<<1, 64, 0, stream>>>(out, deviceArray(), 64);
  HIP_OK(hipLaunchHostFunc(stream, [](void*) { out[0] += out[1], isDone = true; }, nullptr));
  while (!isDone) std::this_thread::yield();
  CHECK_EQ(out[0], 6);
}

__global__ void answer(volatile int* flags, int* data) {
  while (flags[0] == 0) continue;
  data[1] = data[0] + 1;
  __threadfence_system();
  flags[1] = 1;
}

CASE(flags_between_host_and_kernel) {
  start();
  volatile int* flags = pinnedArray();
  int* data = pinnedArray();
  hipStream_t stream = newStream();
  // Many times, so that the host's first look and the kernel's store also fall in the same instant.
  for (int round = 0; round < kCount / 2; round++, flags += 2, data += 2) {
    answer<<<1, 1, 0, stream>>>(flags, data);
    data[0] = 4;
    std::atomic_thread_fence(std::memory_order_seq_cst);
    flags[0] = 1;
    while (flags[1] == 0) std::this_thread::yield();
    CHECK_EQ(data[1], 5);
  }
  finish();
}

CASE(value_waits) {
  start();
  int *flag = pinnedArray(), *in = deviceArray(), *middle = unwritten(), *out = unwritten();
  hipStream_t producer = newStream(), consumer = newStream();
  NEEDED(HIP_OK(hipStreamWaitValue32(consumer, flag, 1, hipStreamWaitValueEq)));
  twice<<<1, 64, 0, consumer>>>(out, middle, 64);
  twice<<<1, 64, 0, producer>>>(middle, in, 64);
  HIP_OK(hipStreamWriteValue32(producer, flag, 1, 0));
  finish();
}

CASE(stream_ordered_memory) {
  start();
  int *in = deviceArray(), *data;
  hipStream_t owner = newStream(), user = newStream();
  for (int round = 0; round < 3; round++) {
    HIP_OK(hipMallocAsync(&data, 256, owner));
    NEEDED(HIP_OK(hipStreamWaitEvent(user, recorded(owner))));
    twice<<<1, 64, 0, user>>>(data, in, 64);
    NEEDED(HIP_OK(hipStreamWaitEvent(owner, recorded(user))));
    HIP_OK(hipFreeAsync(data, owner));
  }
  finish();
}

CASE(graph_with_fork_and_join) {
  start();
  int *a = deviceArray(), *b = unwritten(), *c = unwritten();
  hipStream_t main = newStream(), side = newStream();
  hipGraph_t graph;
  hipGraphExec_t executable;
  HIP_OK(hipStreamBeginCapture(main, hipStreamCaptureModeRelaxed));
  HIP_OK(hipStreamWaitEvent(side, recorded(main)));
  twice<<<1, 64, 0, main>>>(b, a, 64);
  twice<<<1, 64, 0, side>>>(c, a, 64);
  NEEDED(HIP_OK(hipStreamWaitEvent(main, recorded(side))));
  twice<<<1, 64, 0, main>>>(a, c, 64);
  HIP_OK(hipStreamWaitEvent(main, recorded(side)));
  HIP_OK(hipStreamEndCapture(main, &graph));
  HIP_OK(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  for (hipStream_t stream : {main, side, main}) HIP_OK(hipGraphLaunch(executable, stream));
  twice<<<1, 64, 0, main>>>(b, a, 64);
  finish();
}

__managed__ int managedValues[64];

CASE(peers_and_variables) {
  start();
  int* data = deviceArray();
  HIP_OK(hipSetDevice(1));
  start();
  NEEDED(HIP_OK(hipDeviceEnablePeerAccess(0, 0)));
  twice<<<1, 64>>>(managedValues, data, 64);
  NEEDED(finish());
  use(managedValues[3]);
  finish();
}

CASE(threads_with_their_own_streams) {
  start();
  int* in = deviceArray();
  std::vector<std::thread> threads;
  for (int index = 0; index < 4; index++) {
    threads.emplace_back([in] {
      int* out = pinnedArray();
      for (int round = 0; round < 20; round++) {
        twice<<<1, 64, 0, hipStreamPerThread>>>(out, in, 64);
        HIP_OK(hipStreamSynchronize(hipStreamPerThread));
        out[0] += out[1];
      }
      HIP_OK(hipHostFree(out));
    });
  }
  for (std::thread& thread : threads) thread.join();
}

// Each `give` follows one thread's work on some memory, and each `take` comes before another's.
template <class Give, class Take>
void handOver(Give give, Take take) {
  int *data = deviceArray(), *out = pinnedArray();
  const auto work = [=] {
    hipStream_t stream = newStream();
    twice<<<1, 64, 0, stream>>>(out, data, 64);
    HIP_OK(hipStreamSynchronize(stream));
    out[0]++;
  };
  std::thread taker([=] { take(), work(); }), giver([=] { work(), give(); });
  giver.join();
  taker.join();
  work();
}

CASE(threads_that_hand_over) {
  start();
  static std::atomic<bool> flag;
  handOver([] { flag = true; }, [] { NEEDED(while (!flag) std::this_thread::yield()); });

  std::promise<void> promise;
  handOver([&] { promise.set_value(); }, [&] { promise.get_future().wait(); });

  std::mutex mutex;
  std::condition_variable changed;
  bool isReady = false;
  const auto give = [&] {
    std::lock_guard<std::mutex> lock(mutex);
    isReady = true;
    changed.notify_one();
  };
  handOver(give, [&] {
    std::unique_lock<std::mutex> lock(mutex);
    changed.wait(lock, [&] { return isReady; });
  });

  sem_t semaphore;
  sem_init(&semaphore, 0, 0);
  handOver([&] { sem_post(&semaphore); }, [&] { sem_wait(&semaphore); });

  int ends[2];
  char byte;
  CHECK_EQ(pipe(ends), 0);
  handOver([&] { CHECK_EQ(write(ends[1], "!", 1), 1); }, [&] { CHECK_EQ(read(ends[0], &byte, 1), 1); });
}

CASE(threads_under_a_lock_after_one_has_set_up) {
  start();
  int *in = deviceArray(), *data = unwritten(), *out = unwritten();
  std::once_flag once;
  std::mutex mutex;
  const auto run = [](int* to, const int* from) {
    twice<<<1, 64, 0, hipStreamPerThread>>>(to, from, 64);
    HIP_OK(hipStreamSynchronize(hipStreamPerThread));
  };
  const auto work = [&] {
    std::call_once(once, run, data, in);
    run(unwritten(), data);
    NEEDED(mutex.lock());
    run(out, in);
    if (!mutant()) mutex.unlock();
  };
  std::thread first(work), second(work);
  first.join();
  second.join();
}

CASE(another_thread_waits_for_the_device) {
  start();
  int *in = deviceArray(), *out = pinnedArray();
  std::promise<void> launched;
  std::thread launcher([&] {
    hipStream_t stream = newStream();
    twice<<<1, 64, 0, stream>>>(out, in, 64);
    launched.set_value();
    finish();
    finish();
    HIP_OK(hipStreamDestroy(stream));
  });
  launched.get_future().wait();
  usleep(50'000);
  NEEDED(finish());
  use(out[1]);
  launcher.join();
}

CASE(errors_that_the_program_looks_at) {
  int* data = deviceArray();
  twice<<<1, 2048>>>(data, data, 0);
  NEEDED(CHECK_EQ(hipGetLastError(), hipErrorInvalidConfiguration));
  CHECK_EQ(hipMalloc(&data, size_t{1} << 60), hipErrorOutOfMemory);
  if (hipSetDevice(99) == hipSuccess) abort();
}

CASE(large_launches_beside_writers) {
  start();
  int *data = deviceArray(3 * 8192), *out = unwritten(8192);
  hipStream_t reader = newStream(), writer = newStream();
  for (int round = 0; round < 70; round++) twice<<<32, kBlock, 0, reader>>>(out, data + round, 8000);
  HIP_OK(hipMemsetAsync(data + 8069, 0, 4, writer));
  NEEDED(HIP_OK(hipStreamWaitEvent(writer, recorded(reader))));
  HIP_OK(hipMemsetAsync(data + 8068, 0, 4, writer));
  finish();
}

CASE(memory_stays_flat) {
  int* data = deviceArray();
  const auto bytesAfter = [data](int rounds) {
    for (int round = 0; round < rounds; round++) {
      hipStream_t stream = newStream();
      for (int i = 0; i < 4; i++) twice<<<1, 1, 0, stream>>>(data + round % 50, data + 1000, 1);
      HIP_OK(hipStreamDestroy(stream));
    }
    return mallinfo2().uordblks;
  };
  const size_t before = bytesAfter(1000);
  CHECK(bytesAfter(5000) < before + (1 << 20));
}
