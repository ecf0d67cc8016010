// Device, host and managed memory, and what can be asked about a pointer.
#include <hip/hip_runtime.h>

#include <set>

#include "helpers.h"

CASE(goes_on_after_running_out_of_memory) {
  size_t total;
  HIP_OK(hipMemGetInfo(nullptr, &total));
  void* block = &total;
  for (size_t size : {total + 1, SIZE_MAX, SIZE_MAX / 2}) {
    CHECK_EQ(hipMalloc(&block, size), hipErrorOutOfMemory);
    CHECK_EQ(block, nullptr);
  }
  CHECK_EQ(hipHostMalloc(&block, SIZE_MAX), hipErrorOutOfMemory);
  size_t pitch;
  CHECK_EQ(hipMallocPitch(&block, &pitch, 1 << 20, size_t{1} << 50), hipErrorOutOfMemory);
  HIP_OK(hipMalloc(&block, 1 << 20));
  HIP_OK(hipFree(block));
}

CASE(frees_only_the_start_of_a_live_allocation) {
  char* block = deviceArray<char>(100);
  int onStack;
  CHECK_EQ(hipFree(block + 1), hipErrorInvalidValue);
  CHECK_EQ(hipFree(&onStack), hipErrorInvalidValue);
  HIP_OK(hipFree(block));
  CHECK_EQ(hipFree(block), hipErrorInvalidValue);
  HIP_OK(hipFree(nullptr));
}

CASE(a_free_waits_for_every_stream) {
  char* block = deviceArray<char>(100);
  CHECK(Gate(newStream()).holdsUp([&] { return hipFree(block); }));
}

CASE(finds_an_allocation_from_any_offset) {
  for (size_t size : {1, 255, 4097, 1 << 20, 5 << 20}) {
    char* block = deviceArray<char>(size);
    CHECK_EQ(reinterpret_cast<uintptr_t>(block) % 256, 0);
    for (size_t offset : {size_t{0}, size / 2, size - 1}) {
      void* base;
      size_t found;
      HIP_OK(hipMemGetAddressRange(&base, &found, block + offset));
      CHECK_EQ(base, block);
      CHECK_EQ(found, size);
    }
    CHECK_EQ(hipMemGetAddressRange(nullptr, nullptr, block + size), hipErrorNotFound);
  }
}

CASE(tells_the_kinds_of_memory_apart) {
  char *pinned, *managed, pageable[8];
  HIP_OK(hipHostMalloc(&pinned, 8, hipHostMallocPortable));
  HIP_OK(hipMallocManaged(&managed, 8));
  const std::pair<char*, hipMemoryType> kinds[] = {{deviceArray<char>(8), hipMemoryTypeDevice},
                                                   {pinned, hipMemoryTypeHost},
                                                   {managed, hipMemoryTypeManaged},
                                                   {pageable, hipMemoryTypeUnregistered}};
  for (auto [block, type] : kinds) {
    hipPointerAttribute_t attributes;
    HIP_OK(hipPointerGetAttributes(&attributes, block + 3));
    CHECK_EQ(attributes.type, type);
    CHECK_EQ(attributes.devicePointer, type == hipMemoryTypeUnregistered ? nullptr : block + 3);
  }
  unsigned flags;
  HIP_OK(hipHostGetFlags(&flags, pinned + 1));
  CHECK_EQ(flags, hipHostMallocPortable);
}

__global__ void increment(int* value) { ++*value; }

CASE(registered_ranges_share_pages_and_overlap) {
  std::vector<int> values(3, 7);
  HIP_OK(hipHostRegister(&values[0], 4, hipHostRegisterMapped));
  HIP_OK(hipHostRegister(&values[1], 4, hipHostRegisterMapped));
  HIP_OK(hipHostRegister(&values[1], 4, hipHostRegisterMapped));
  HIP_OK(hipHostUnregister(&values[0]));
  HIP_OK(hipHostUnregister(&values[1]));
  int* onDevice;
  HIP_OK(hipHostGetDevicePointer(reinterpret_cast<void**>(&onDevice), &values[1], 0));
  increment<<<1, 1>>>(onDevice);
  CHECK_EQ(hipFree(&values[1]), hipErrorInvalidValue);
  HIP_OK(hipHostUnregister(&values[1]));
  CHECK_EQ(values[1], 8);
  CHECK_EQ(hipHostUnregister(&values[1]), hipErrorHostMemoryNotRegistered);
  CHECK_EQ(hipHostRegister(values.data(), size_t{1} << 45, 0), hipErrorInvalidValue);
}

static int rangeAttribute(hipMemRangeAttribute attribute, const char* start, size_t size) {
  int value;
  HIP_OK(hipMemRangeGetAttribute(&value, sizeof value, attribute, start, size));
  return value;
}

CASE(advice_holds_for_whole_pages) {
  constexpr size_t page = 4096;
  char* block;
  HIP_OK(hipMallocManaged(&block, 4 * page));
  CHECK_EQ(hipMemAdvise(deviceArray<char>(page), page, hipMemAdviseSetReadMostly, 0), hipErrorInvalidValue);
  HIP_OK(hipMemAdvise(block + page + 1, page, hipMemAdviseSetReadMostly, 0));
  CHECK_EQ(rangeAttribute(hipMemRangeAttributeReadMostly, block + page, 2 * page), 1);
  CHECK_EQ(rangeAttribute(hipMemRangeAttributeReadMostly, block, 2 * page), 0);
  HIP_OK(hipMemAdvise(block, page, hipMemAdviseSetPreferredLocation, hipCpuDeviceId));
  CHECK_EQ(rangeAttribute(hipMemRangeAttributePreferredLocation, block, page), hipCpuDeviceId);
  CHECK_EQ(rangeAttribute(hipMemRangeAttributePreferredLocation, block, page + 1), hipInvalidDeviceId);
  HIP_OK(hipMemPrefetchAsync(block, 4 * page, 0));
  CHECK_EQ(rangeAttribute(hipMemRangeAttributeLastPrefetchLocation, block, 4 * page), 0);
  CHECK_EQ(hipMemAdvise(block, 4 * page + 1, hipMemAdviseSetReadMostly, 0), hipErrorInvalidValue);
  CHECK_EQ(hipMemPrefetchAsync(block, page, 99), hipErrorInvalidDevice);
}

CASE(cpu_counts_memory_and_a_reset_returns_it) {
  const size_t before = freeBytes();
  CHECK_EQ(before, 64 << 20);
  char* block = deviceArray<char>(1 << 20);
  void* pooled;
  HIP_OK(hipMallocAsync(&pooled, 1 << 20, nullptr));
  hipArray_t array;
  const hipChannelFormatDesc channels = hipCreateChannelDesc<float>();
  HIP_OK(hipMallocArray(&array, &channels, 512, 512));
  CHECK_EQ(freeBytes(), before - (3 << 20));
  HIP_OK(hipDeviceReset());
  CHECK_EQ(freeBytes(), before);
  CHECK_EQ(hipFree(block), hipErrorInvalidValue);
  CHECK_EQ(hipFree(pooled), hipErrorInvalidValue);
  CHECK_EQ(hipFreeArray(array), hipErrorContextIsDestroyed);
}

CASE(cpu_starts_host_and_managed_memory_on_a_page) {
  for (size_t size : {1, 5000, 3 << 20}) {
    void *pinned, *managed;
    HIP_OK(hipHostMalloc(&pinned, size));
    HIP_OK(hipMallocManaged(&managed, size));
    CHECK_EQ((reinterpret_cast<uintptr_t>(pinned) | reinterpret_cast<uintptr_t>(managed)) % 4096, 0);
  }
}

CASE(cpu_starts_equal_arrays_in_different_cache_sets) {
  for (size_t size : {64 << 10, 2 << 20}) {
    std::set<uintptr_t> offsets;
    for (int i = 0; i < 8; i++) offsets.insert(reinterpret_cast<uintptr_t>(deviceArray<char>(size)) % 4096);
    CHECK(offsets.size() >= 7);
  }
}

__global__ void overrun(char* block, size_t size) { block[size + threadIdx.x] = 1; }

CASE(cpu_makes_a_small_overrun_harmless) {
  for (size_t size : {256, 4096, 2 << 20}) {
    char* blocks[] = {deviceArray<char>(size), deviceArray<char>(size), deviceArray<char>(size)};
    for (char* block : blocks) HIP_OK(hipMemset(block, 0, size));
    for (char* block : blocks) overrun<<<1, 1024>>>(block, size);
    for (char* block : blocks) CHECK(download(block, size) == std::vector<char>(size));
  }
}

CASE(cpu_enables_peer_access_once) {
  CHECK_EQ(hipDeviceDisablePeerAccess(1), hipErrorPeerAccessNotEnabled);
  CHECK_EQ(hipDeviceEnablePeerAccess(0, 0), hipErrorInvalidDevice);
  HIP_OK(hipDeviceEnablePeerAccess(1, 0));
  CHECK_EQ(hipDeviceEnablePeerAccess(1, 0), hipErrorPeerAccessAlreadyEnabled);
  HIP_OK(hipDeviceReset());
  HIP_OK(hipDeviceEnablePeerAccess(1, 0));
}
