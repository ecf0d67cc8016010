// A little of everything that a trace shows. With an argument, it crashes half way.
#include <hip/hip_runtime.h>
#include <roctracer/roctx.h>

#include <csignal>
#include <thread>

#pragma clang diagnostic ignored "-Wunused-result"

template <int Milliseconds>
__global__ void produce(int* value, int kilohertz) {
  for (long long start = clock64(); clock64() - start < 1LL * Milliseconds * kilohertz;) {
  }
  *value = 1;
}

__global__ void consume(int* value) { *value += 1; }

int main(int argc, char**) {
  int *value, result = 0, kilohertz;
  hipStream_t first, second;
  hipEvent_t event;
  hipDeviceGetAttribute(&kilohertz, hipDeviceAttributeClockRate, 0);
  hipMalloc(&value, sizeof *value);
  hipStreamCreateWithFlags(&first, hipStreamNonBlocking);
  hipStreamCreateWithFlags(&second, hipStreamNonBlocking);
  hipEventCreate(&event);
  hipSetDevice(-1);

  roctx_range_id_t whole = roctxRangeStart("whole");
  if (roctxRangePush("a \"quoted\"\nstep, größer") != 0) return 1;
  produce<5><<<1, 1, 0, first>>>(value, kilohertz);
  hipEventRecord(event, first);
  if (roctxRangePop() != 0 || roctxRangePop() != -1) return 1;
  std::thread([&] {
    hipStreamWaitEvent(second, event);
    consume<<<1, 1, 0, second>>>(value);
    hipLaunchHostFunc(second, [](void*) { roctxMark("in the callback"); }, nullptr);
    hipStreamSynchronize(second);
    roctxRangeStop(whole);
  }).join();
  if (argc > 1) {
    produce<60000><<<1, 1, 0, first>>>(value, kilohertz);
    raise(SIGKILL);
  }

  hipGraph_t graph;
  hipGraphExec_t instance;
  hipStreamBeginCapture(second, hipStreamCaptureModeGlobal);
  consume<<<1, 1, 0, second>>>(value);
  hipStreamEndCapture(second, &graph);
  hipGraphInstantiateWithFlags(&instance, graph, 0);
  for (int run = 0; run < 3; run++) hipGraphLaunch(instance, second);
  hipMemcpyAsync(&result, value, sizeof result, hipMemcpyDeviceToHost, second);
  hipStreamSynchronize(second);
  // Enough to fill more than one chunk of the log.
  for (int call = 0, device; call < 12000; call++) hipGetDevice(&device);
  printf("%d\n", result);
}
