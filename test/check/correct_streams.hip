// Correct uses of streams, graphs and host memory.
#include <hip/hip_runtime.h>

#include <atomic>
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
  answer<<<1, 1, 0, newStream()>>>(flags, data);
  data[0] = 4;
  std::atomic_thread_fence(std::memory_order_seq_cst);
  flags[0] = 1;
  while (flags[1] == 0) std::this_thread::yield();
  CHECK_EQ(data[1], 5);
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
