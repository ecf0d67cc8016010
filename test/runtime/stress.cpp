// Threads that share streams, events and graphs, and destroy them under one another. It is built
// together with the host and the CPU engine, under the sanitizers. MODULE names module.hip's code object.
#include <hip/hip_runtime_api.h>

#include <atomic>
#include <random>
#include <thread>
#include <vector>

#include "objects.h"

namespace {

constexpr int kThreads = 6, kSteps = 400, kShared = 3;

template <typename Body>
void inThreads(Body body) {
  std::vector<std::thread> threads;
  for (int index = 0; index < kThreads; index++) threads.emplace_back(body, index);
  for (std::thread& thread : threads) thread.join();
}

// Not atomic, so that ThreadSanitizer checks the order that streams and events promise.
void increment(void* counter) {
  ++*static_cast<int*>(counter);
}

hipGraphExec_t newGraph(hipHostFn_t function, void* data) {
  hipGraph_t graph;
  hipGraphNode_t node;
  hipGraphExec_t instance;
  hipHostNodeParams parameters{function, data};
  HIP_OK(hipGraphCreate(&graph, 0));
  HIP_OK(hipGraphAddHostNode(&node, graph, nullptr, 0, &parameters));
  HIP_OK(hipGraphInstantiateWithFlags(&instance, graph, 0));
  HIP_OK(hipGraphDestroy(graph));
  return instance;
}

// Another thread may have destroyed the object.
void okOrGone(hipError_t error) {
  CHECK(error == hipSuccess || error == hipErrorNotReady || error == hipErrorContextIsDestroyed ||
        error == hipErrorInvalidHandle || error == hipErrorInvalidValue);
}

}  // namespace

CASE(each_thread_hands_a_counter_from_stream_to_stream) {
  hipStream_t streams[] = {nullptr, hipStreamPerThread, newStream(0), newStream(1), newStream(1)};
  inThreads([&](int index) {
    std::minstd_rand random(index + 1);
    int counter = 0;
    hipEvent_t event = newEvent();
    hipGraphExec_t graph = newGraph(increment, &counter);
    for (int step = 1; step <= kSteps; step++) {
      hipStream_t stream = streams[random() % std::size(streams)];
      HIP_OK(hipStreamWaitEvent(stream, event));
      HIP_OK(random() % 4 ? hipLaunchHostFunc(stream, increment, &counter) : hipGraphLaunch(graph, stream));
      HIP_OK(hipEventRecord(event, stream));
      if (step % 20 != 0) continue;
      if (step % 3 == 0) HIP_OK(hipDeviceSynchronize());
      if (step % 3 == 1) HIP_OK(hipStreamSynchronize(stream));
      if (step % 3 == 2) HIP_OK(hipEventSynchronize(event));
      CHECK_EQ(counter, step);
    }
    HIP_OK(hipGraphExecDestroy(graph));
    HIP_OK(hipEventDestroy(event));
  });
}

CASE(objects_are_destroyed_while_in_use) {
  auto nothing = [](void*) {};
  std::atomic<hipStream_t> streams[kShared];
  std::atomic<hipEvent_t> events[kShared];
  std::atomic<hipGraphExec_t> graph = newGraph(nothing, nullptr);
  for (auto& stream : streams) stream = newStream(0);
  for (auto& event : events) event = newEvent();
  inThreads([&](int index) {
    std::minstd_rand random(index + 1);
    for (int step = 0; step < kSteps; step++) {
      auto& stream = streams[random() % kShared];
      auto& event = events[random() % kShared];
      switch (random() % 12) {
        case 0: HIP_OK(hipStreamDestroy(stream.exchange(newStream(random() % 2)))); break;
        case 1: HIP_OK(hipEventDestroy(event.exchange(newEvent()))); break;
        case 2: HIP_OK(hipGraphExecDestroy(graph.exchange(newGraph(nothing, nullptr)))); break;
        case 3: HIP_OK(hipDeviceSynchronize()); break;
        case 4: HIP_OK(hipLaunchHostFunc(nullptr, nothing, nullptr)); break;
        case 5: okOrGone(hipLaunchHostFunc(stream, nothing, nullptr)); break;
        case 6: okOrGone(hipEventRecord(event, stream)); break;
        case 7: okOrGone(hipStreamWaitEvent(stream, event)); break;
        case 8: okOrGone(hipEventSynchronize(event)); break;
        case 9: okOrGone(hipEventQuery(event)); break;
        case 10: okOrGone(hipStreamSynchronize(stream)); break;
        default: okOrGone(hipGraphLaunch(graph, stream));
      }
    }
  });
  HIP_OK(hipDeviceSynchronize());
}

CASE(modules_and_memory_come_and_go) {
  inThreads([](int index) {
    HIP_OK(hipSetDevice(index % 2));
    for (int round = 0; round < 5; round++) {
      hipModule_t module;
      hipFunction_t kernel;
      int *onDevice, result = 0;
      void* arguments[] = {&onDevice};
      HIP_OK(hipModuleLoad(&module, getenv("MODULE")));
      HIP_OK(hipModuleGetFunction(&kernel, module, "advance"));
      HIP_OK(hipMallocAsync(reinterpret_cast<void**>(&onDevice), sizeof result, hipStreamPerThread));
      HIP_OK(hipModuleLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, hipStreamPerThread, arguments, nullptr));
      HIP_OK(hipMemcpyAsync(&result, onDevice, sizeof result, hipMemcpyDefault, hipStreamPerThread));
      HIP_OK(hipFreeAsync(onDevice, hipStreamPerThread));
      HIP_OK(hipModuleUnload(module));
      CHECK_EQ(result, 103);
    }
  });
}
