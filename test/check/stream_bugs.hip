// Races among streams and with the host. The comment above a case gives the kind of its one finding, and `// at CASE` marks each line that
// the finding must name.
#include <hip/hip_runtime.h>
#include <unistd.h>

#include "support.h"

__global__ void store(int* to) { to[globalId()] = globalId(); }                        // at two_streams
__global__ void copy(int* to, const int* from) { to[globalId()] = from[globalId()]; }  // at graph_branches
__global__ void count(int* total) { atomicAdd(total, 1); }                             // at host_reads_managed

// stream-race
CASE(two_streams) {
  int *data = deviceArray(), *out = pinnedArray();
  store<<<kBlocks, kBlock, 0, newStream()>>>(data);
  usleep(20'000);  // It has long finished, but nothing says so.
  HIP_OK(hipMemcpyAsync(out, data + 100, 4, hipMemcpyDeviceToHost, newStream()));  // at two_streams
  finish();
}

// stream-race
CASE(bytes_of_one_word) {
  char* text = deviceArray<char>();
  hipStream_t first = newStream();
  HIP_OK(hipMemsetAsync(text, 0, 1, first));  // at bytes_of_one_word
  HIP_OK(hipMemsetAsync(text + 1, 0, 1, first));
  usleep(20'000);
  HIP_OK(hipMemsetAsync(text, 1, 1, newStream()));  // at bytes_of_one_word
  finish();
}

__global__ void spread(int* to, const int* from) { to[globalId()] = *from; }  // at reader_in_a_second_stream

// stream-race
CASE(reader_in_a_second_stream) {
  int *data = deviceArray(), *out = unwritten();
  hipStream_t first = newStream();
  spread<<<kBlocks, kBlock, 0, first>>>(out, data);
  usleep(20'000);
  spread<<<kBlocks, kBlock, 0, newStream()>>>(unwritten(), data);
  usleep(20'000);
  spread<<<kBlocks, kBlock, 0, first>>>(out, data);
  HIP_OK(hipMemsetAsync(data, 0, 4, first));  // at reader_in_a_second_stream
  finish();
}

// stream-race
CASE(null_stream_and_non_blocking) {
  int* data = deviceArray();
  HIP_OK(hipMemsetAsync(data, 0, 64, newStream()));  // at null_stream_and_non_blocking
  int first;
  HIP_OK(hipMemcpy(&first, data, 4, hipMemcpyDeviceToHost));  // at null_stream_and_non_blocking
  finish();
}

// stream-race
CASE(graph_branches) {
  int *data = deviceArray(), *out = deviceArray();
  hipStream_t main = newStream(), side = newStream();
  hipGraph_t graph;
  hipGraphExec_t executable;
  HIP_OK(hipStreamBeginCapture(main, hipStreamCaptureModeRelaxed));
  HIP_OK(hipStreamWaitEvent(side, recorded(main)));
  store<<<1, 32, 0, main>>>(data);
  copy<<<1, 32, 0, side>>>(out, data);
  HIP_OK(hipStreamWaitEvent(main, recorded(side)));
  HIP_OK(hipStreamEndCapture(main, &graph));
  HIP_OK(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  HIP_OK(hipGraphLaunch(executable, main));
  finish();
}

// host-race
CASE(host_reads_too_soon) {
  int* out = pinnedArray();
  HIP_OK(hipMemcpyAsync(out, deviceArray(), 64, hipMemcpyDeviceToHost, newStream()));  // at host_reads_too_soon
  usleep(20'000);
  use(out[3]);  // at host_reads_too_soon
  finish();
}

// host-race
CASE(host_compares_too_soon) {
  int* out = pinnedArray();
  const std::vector<int> expected(kCount);
  HIP_OK(hipMemcpyAsync(out, deviceArray(), 4000, hipMemcpyDeviceToHost, newStream()));
  use(memcmp(out, expected.data(), 4000));  // at host_compares_too_soon
  finish();
}

// host-race
CASE(host_refills_too_soon) {
  int* in = pinnedArray();
  hipStream_t stream = newStream();
  HIP_OK(hipLaunchHostFunc(stream, [](void*) { usleep(20'000); }, nullptr));
  HIP_OK(hipMemcpyAsync(deviceArray(), in, 64, hipMemcpyHostToDevice, stream));  // at host_refills_too_soon
  memset(in, 1, 4000);                                                           // at host_refills_too_soon
  finish();
}

// host-race
CASE(host_reads_managed) {
  int* total;
  HIP_OK(hipMallocManaged(&total, 4));
  *total = 0;
  count<<<1, 32>>>(total);
  use(*total);  // at host_reads_managed
  finish();
}

// host-race
CASE(host_frees_pinned) {
  int *in = pinnedArray(), *data = deviceArray();
  HIP_OK(hipMemcpyAsync(data, in, 64, hipMemcpyHostToDevice, newStream()));
  HIP_OK(hipHostFree(in));  // at host_frees_pinned
}

// host-race
CASE(host_frees_registered) {
  int *in = static_cast<int*>(calloc(64, 1)), *data = deviceArray();
  HIP_OK(hipHostRegister(in, 64, 0));
  HIP_OK(hipMemcpyAsync(data, in, 64, hipMemcpyHostToDevice, newStream()));
  usleep(100'000);
  free(in);  // at host_frees_registered
  finish();
}

// call-in-callback
CASE(call_in_callback) {
  const auto allocate = [](void*) {
    void* memory;
    (void)hipMalloc(&memory, 0);  // at call_in_callback
  };
  HIP_OK(hipLaunchHostFunc(newStream(), allocate, nullptr));  // at call_in_callback
  finish();
}
