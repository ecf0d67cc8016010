// Each case has one bug. The comment above it gives the kind of finding, and `// at CASE` marks each line that
// the finding must name.
#include <hip/hip_runtime.h>
#include <unistd.h>

#include "support.h"

__global__ void store(int* to, int shift = 0) {
  to[globalId() + shift] = globalId();  // at past_the_end before_the_start after_free pageable no_peer two_streams
}

__global__ void copy(int* to, const int* from) {
  to[globalId()] = from[globalId()];  // at never_written copy_of_never_written free_in_other_stream graph_branches
}

// out-of-bounds
CASE(past_the_end) {
  store<<<kBlocks, kBlock>>>(deviceArray(kCount - 1));  // at past_the_end
  finish();
}

// out-of-bounds
CASE(before_the_start) {
  store<<<1, 1>>>(deviceArray(), -1);
  finish();
}

__global__ void terminate(char* text, int length) { text[length] = 0; }  // at by_one_byte

// out-of-bounds
CASE(by_one_byte) {
  char* text;
  HIP_OK(hipMalloc(&text, 13));  // at by_one_byte
  terminate<<<1, 1>>>(text, 13);
  finish();
}

// out-of-bounds
CASE(null_pointer) {
  store<<<1, 1>>>(nullptr);
  CHECK_EQ(hipDeviceSynchronize(), hipErrorIllegalAddress);
}

__global__ void twoTiles(int* out) {
  __shared__ int first[32], second[32];
  second[threadIdx.x] = 1;
  first[threadIdx.x + 1] = 2;  // at into_the_next_shared_array
  __syncthreads();
  out[threadIdx.x] = first[1] + second[threadIdx.x];
}

// out-of-bounds
CASE(into_the_next_shared_array) {
  twoTiles<<<1, 32>>>(deviceArray());
  finish();
}

__global__ void leftNeighbour(int* out, int step) {
  __shared__ int tile[64];
  tile[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x * step - 1];  // at before_a_shared_array far_from_a_shared_array
}

// out-of-bounds
CASE(before_a_shared_array) {
  leftNeighbour<<<1, 64>>>(deviceArray(), 1);
  finish();
}

// out-of-bounds
CASE(far_from_a_shared_array) {
  leftNeighbour<<<1, 64>>>(deviceArray(), 1'000'003);
  finish();
}

__global__ void pingPong(int* out, int rounds) {
  __shared__ int first[32], second[32];
  int *from = first, *to = second;
  from[threadIdx.x] = 1;
  for (int round = 0; round < rounds; round++) {
    __syncthreads();
    to[threadIdx.x] = from[threadIdx.x + 1];  // at one_of_two_shared_arrays
    int* done = to;
    to = from;
    from = done;
  }
  out[threadIdx.x] = from[threadIdx.x];
}

// out-of-bounds
CASE(one_of_two_shared_arrays) {
  pingPong<<<1, 32>>>(deviceArray(), 1);
  finish();
}

__global__ void dynamicTile() {
  extern __shared__ int tile[];
  tile[threadIdx.x] = 1;  // at too_little_dynamic_shared
}

// out-of-bounds
CASE(too_little_dynamic_shared) {
  dynamicTile<<<1, 64, 64>>>();
  finish();
}

__global__ void privateArray(int* data) {
  int local[8];
  for (int i = 0; i <= 8; i++) local[i] = data[i];  // at private_array
  data[0] = local[data[1]];
}

// out-of-bounds
CASE(private_array) {
  privateArray<<<1, 1>>>(deviceArray());
  finish();
}

__global__ void eitherArray(int* data) {
  int small[2] = {1, 2}, large[8] = {};
  const int* chosen = data[0] == 1 ? small : large;
  data[0] = chosen[data[1]];  // at one_of_two_private_arrays
}

// out-of-bounds
CASE(one_of_two_private_arrays) {
  eitherArray<<<1, 1>>>(deviceArray());
  finish();
}

// out-of-bounds
CASE(copy_that_is_refused) {
  const int values[8] = {};
  CHECK_EQ(hipMemcpy(unwritten(4), values, 32, hipMemcpyHostToDevice), hipErrorInvalidValue);  // at copy_that_is_refused
}

// out-of-bounds
CASE(fill_that_is_refused) {
  CHECK_EQ(hipMemset(unwritten(4), 0, 17), hipErrorInvalidValue);  // at fill_that_is_refused
}

__constant__ int table[16];
__global__ void lookUp(int* out) { out[threadIdx.x] = table[threadIdx.x]; }  // at device_variable

// out-of-bounds
CASE(device_variable) {
  lookUp<<<1, 17>>>(deviceArray());
  finish();
}

__global__ void wide(float* data) { data[0] = reinterpret_cast<float4*>(data + 1)[threadIdx.x].x; }  // at misaligned

// misaligned-access
CASE(misaligned) {
  wide<<<1, 1>>>(deviceArray<float>());
  finish();
}

// use-after-free
CASE(after_free) {
  int* data = deviceArray();
  HIP_OK(hipFree(data));  // at after_free
  deviceArray();
  store<<<1, 1>>>(data);
  finish();
}

// use-after-free
CASE(copy_after_free) {
  int *data = deviceArray(), first;
  HIP_OK(hipFree(data));                                    // at copy_after_free
  (void)hipMemcpy(&first, data, 4, hipMemcpyDeviceToHost);  // at copy_after_free
}

// invalid-free
CASE(freed_twice) {
  int* data = deviceArray();
  HIP_OK(hipFree(data));                          // at freed_twice
  CHECK_EQ(hipFree(data), hipErrorInvalidValue);  // at freed_twice
}

// use-after-free
CASE(after_stream_ordered_free) {
  hipStream_t stream = newStream();
  int *data, *next;
  HIP_OK(hipMallocAsync(&data, 64, stream));
  HIP_OK(hipFreeAsync(data, stream));  // at after_stream_ordered_free
  HIP_OK(hipMallocAsync(&next, 64, stream));
  store<<<1, 1, 0, stream>>>(data);
  finish();
}

// use-after-free
CASE(free_in_other_stream) {
  hipStream_t owner = newStream(), user = newStream();
  int *out = deviceArray(), *data;
  HIP_OK(hipMallocAsync(&data, 64, owner));
  HIP_OK(hipMemsetAsync(data, 0, 64, owner));
  HIP_OK(hipStreamWaitEvent(user, recorded(owner)));
  copy<<<1, 16, 0, user>>>(out, data);
  usleep(20'000);
  HIP_OK(hipFreeAsync(data, owner));  // at free_in_other_stream
  finish();
}

__global__ void heap(int* out) {
  int* block = static_cast<int*>(malloc(16));
  block[0] = 1;
  free(block);
  *out = block[0];  // at device_heap
}

// use-after-free
CASE(device_heap) {
  heap<<<1, 1>>>(deviceArray());
  finish();
}

// wrong-side
CASE(pageable) {
  std::vector<int> data(kCount);
  store<<<kBlocks, kBlock>>>(data.data());
  finish();
}

// wrong-side
CASE(no_peer) {
  int* data = deviceArray();
  HIP_OK(hipSetDevice(1));
  store<<<1, 1>>>(data);
  finish();
}

// wrong-side
CASE(host_reads_device_memory) {
  use(deviceArray()[3]);  // at host_reads_device_memory
}

// uninitialised-read
CASE(never_written) {
  int* half = unwritten();
  HIP_OK(hipMemset(half, 0, kCount * sizeof(int) / 2));
  copy<<<kBlocks, kBlock>>>(unwritten(), half);
  finish();
}

// uninitialised-read
CASE(copy_of_never_written) {
  int* data = deviceArray();
  HIP_OK(hipMemcpy(data, unwritten(), 64, hipMemcpyDeviceToDevice));
  copy<<<1, 16>>>(unwritten(), data);
  finish();
}

template <class T>
__global__ void twice(T* out, const T* in) {
  out[threadIdx.x] = 2 * in[threadIdx.x];  // at last_byte_never_written half_of_a_double
}

// uninitialised-read
CASE(last_byte_never_written) {
  char* text = unwritten<char>(32);
  HIP_OK(hipMemset(text, 1, 31));
  twice<<<1, 32>>>(unwritten<char>(), text);
  finish();
}

// uninitialised-read
CASE(half_of_a_double) {
  double* number = unwritten<double>(1);
  HIP_OK(hipMemset(number, 0, sizeof(float)));
  twice<<<1, 1>>>(unwritten<double>(), number);
  finish();
}

__global__ void count(int* total) { atomicAdd(total, 1); }  // at counter_never_cleared host_reads_managed

// uninitialised-read
CASE(counter_never_cleared) {
  count<<<2, 32>>>(unwritten(1));
  finish();
}

// uninitialised-read
CASE(managed_never_written) {
  int* data;
  HIP_OK(hipMallocManaged(&data, 64));  // at managed_never_written
  copy<<<1, 16>>>(unwritten(), data);
  finish();
}

__global__ void staleTile(int* out) {
  __shared__ int tile[64];
  if (blockIdx.x == 0 || threadIdx.x < 60) tile[threadIdx.x] = 1;
  __syncthreads();
  out[globalId()] = tile[threadIdx.x];  // at shared_from_an_earlier_block
}

// uninitialised-read
CASE(shared_from_an_earlier_block) {
  staleTile<<<8, 64>>>(unwritten());
  finish();
}

__global__ void reverse(char* out) {
  __shared__ char tile[64];
  tile[threadIdx.x] = threadIdx.x;           // at bytes_without_a_barrier
  out[threadIdx.x] = tile[63 - threadIdx.x];  // at bytes_without_a_barrier
}

// kernel-race
CASE(bytes_without_a_barrier) {
  reverse<<<1, 64>>>(unwritten<char>());
  finish();
}

__global__ void peekAtByte(char* text) {
  text[threadIdx.x] = 1;                      // at one_byte_of_a_word
  if (threadIdx.x == 31) text[32] = text[1];  // at one_byte_of_a_word
}

// kernel-race
CASE(one_byte_of_a_word) {
  peekAtByte<<<1, 32>>>(deviceArray<char>());
  finish();
}

__global__ void storeRow(int* out) { out[threadIdx.x] = threadIdx.y; }  // at rows_of_one_warp

// kernel-race
CASE(rows_of_one_warp) {
  storeRow<<<1, dim3(16, 2)>>>(deviceArray());
  finish();
}

__global__ void shiftLeft(int* data) {
  const int left = data[max(globalId() - 1, 0)];  // at only_at_the_edge_of_a_block
  __syncthreads();
  data[globalId()] = left;  // at only_at_the_edge_of_a_block
}

// kernel-race
CASE(only_at_the_edge_of_a_block) {
  shiftLeft<<<kBlocks, kBlock>>>(deviceArray());
  finish();
}

__global__ void overwriteTooSoon(int* out) {
  __shared__ int factor;
  if (threadIdx.x == 63) factor = 1;
  __syncthreads();
  out[threadIdx.x] = factor;          // at write_after_a_broadcast
  if (threadIdx.x == 63) factor = 2;  // at write_after_a_broadcast
}

// kernel-race
CASE(write_after_a_broadcast) {
  overwriteTooSoon<<<1, 64>>>(deviceArray());
  finish();
}

__global__ void volatileSum(int* out) {
  __shared__ volatile int sums[128];
  sums[threadIdx.x] = 1;
  __syncthreads();
  for (int step = 64; step > 0; step /= 2) {
    if (threadIdx.x < step) sums[threadIdx.x] = sums[threadIdx.x] + sums[threadIdx.x + step];  // at volatile_across_warps
  }
  if (threadIdx.x == 0) *out = sums[0];
}

// kernel-race
CASE(volatile_across_warps) {
  volatileSum<<<1, 128>>>(deviceArray());
  finish();
}

__global__ void volatileCount(volatile int* total) { *total = *total + 1; }  // at volatile_for_an_atomic

// kernel-race
CASE(volatile_for_an_atomic) {
  volatileCount<<<2, 1>>>(deviceArray());
  finish();
}

__global__ void sumBlocks(int* total) {
  if (threadIdx.x == 0) *total += blockIdx.x + 1;  // at between_blocks
}

// kernel-race
CASE(between_blocks) {
  sumBlocks<<<2, 32>>>(deviceArray());
  finish();
}

__global__ void lastReads(int* total) {
  atomicAdd(total, 1);                          // at plain_read_of_an_atomic
  if (threadIdx.x == 63) total[1] = total[0];  // at plain_read_of_an_atomic
}

// kernel-race
CASE(plain_read_of_an_atomic) {
  lastReads<<<1, 64>>>(deviceArray());
  finish();
}

__global__ void narrowAtomic(int* total) {
  __hip_atomic_fetch_add(total, 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);  // at atomic_of_too_small_a_scope
}

// kernel-race
CASE(atomic_of_too_small_a_scope) {
  narrowAtomic<<<8, 32>>>(deviceArray());
  finish();
}

__global__ void narrowFence(int* data, int* flag) {
  if (blockIdx.x == 0) {
    data[0] = 7;  // at fence_of_too_small_a_scope
    __threadfence_block();
    atomicExch(flag, 0);
  } else {
    while (atomicAdd(flag, 0) != 0) continue;
    data[1] = data[0];  // at fence_of_too_small_a_scope
  }
}

// kernel-race
CASE(fence_of_too_small_a_scope) {
  narrowFence<<<2, 1>>>(deviceArray(), deviceArray());
  finish();
}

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

__global__ void halfBarrier(int* out) {
  if (threadIdx.x < 16) __syncthreads();  // at barrier_in_a_branch
  out[threadIdx.x] = 1;
}

// divergent-barrier
CASE(barrier_in_a_branch) {
  halfBarrier<<<1, 64>>>(unwritten());
  finish();
}

__global__ void oddAndEven(int* out) {
  if (threadIdx.x % 2 == 0) {
    out[threadIdx.x] = 1;
    __syncthreads();  // at two_barriers_in_one_warp
  } else {
    __syncthreads();  // at two_barriers_in_one_warp
    out[threadIdx.x] = 2;
  }
}

// divergent-barrier
CASE(two_barriers_in_one_warp) {
  oddAndEven<<<1, 64>>>(unwritten());
  finish();
}

__global__ void splitBarrier(int* out) {
  if (threadIdx.x < 32) {
    out[threadIdx.x] = 1;
    __syncthreads();  // at two_barriers
  } else {
    __syncthreads();  // at two_barriers
    out[threadIdx.x] = 2;
  }
}

// divergent-barrier
CASE(two_barriers) {
  splitBarrier<<<1, 64>>>(unwritten());
  finish();
}

__global__ void halfShuffle(int* out) {
  if (threadIdx.x < 16) out[threadIdx.x] = __shfl_sync(0xffffffffull, int(threadIdx.x), 0);  // at full_mask_in_a_branch
}

// wrong-sync-mask
CASE(full_mask_in_a_branch) {
  halfShuffle<<<1, 32>>>(unwritten());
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
