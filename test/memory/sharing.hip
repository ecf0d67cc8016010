// Virtual memory, and memory that two processes share.
#include <hip/hip_runtime.h>
#include <sys/wait.h>
#include <unistd.h>

#include "helpers.h"

struct Virtual {
  hipMemAllocationProp properties = {};
  size_t unit;
  char* start;

  Virtual() {
    properties.type = hipMemAllocationTypePinned;
    properties.requestedHandleType = hipMemHandleTypePosixFileDescriptor;
    properties.location = {hipMemLocationTypeDevice, 0};
    HIP_OK(hipMemGetAllocationGranularity(&unit, &properties, hipMemAllocationGranularityMinimum));
    HIP_OK(hipMemAddressReserve(reinterpret_cast<void**>(&start), 3 * unit, 0, nullptr, 0));
  }

  hipMemGenericAllocationHandle_t create() {
    hipMemGenericAllocationHandle_t handle;
    HIP_OK(hipMemCreate(&handle, unit, &properties, 0));
    return handle;
  }

  void map(int index, hipMemGenericAllocationHandle_t handle) {
    const hipMemAccessDesc access = {properties.location, hipMemAccessFlagsProtReadWrite};
    HIP_OK(hipMemMap(start + index * unit, unit, 0, handle, 0));
    HIP_OK(hipMemSetAccess(start + index * unit, unit, &access, 1));
  }
};

CASE(two_addresses_map_the_same_memory_until_both_are_unmapped) {
  Virtual range;
  const auto handle = range.create();
  range.map(0, handle);
  range.map(1, handle);
  HIP_OK(hipMemRelease(handle));
  CHECK_EQ(hipMemRelease(handle), hipErrorInvalidValue);
  HIP_OK(hipMemset(range.start, 4, range.unit));
  CHECK(download(range.start + range.unit - 1, 2) == std::vector<char>{4, 4});
  HIP_OK(hipMemUnmap(range.start, range.unit));
  CHECK_EQ(download(range.start + range.unit, 1)[0], 4);
  HIP_OK(hipMemUnmap(range.start + range.unit, range.unit));
  CHECK_EQ(hipMemMap(range.start, range.unit, 0, handle, 0), hipErrorInvalidValue);
  HIP_OK(hipMemAddressFree(range.start, 3 * range.unit));
}

CASE(refuses_a_bad_mapping) {
  Virtual range;
  const auto handle = range.create();
  CHECK_EQ(hipMemMap(range.start + 3 * range.unit, range.unit, 0, handle, 0), hipErrorInvalidValue);
  CHECK_EQ(hipMemMap(range.start, 2 * range.unit, 0, handle, 0), hipErrorInvalidValue);
  HIP_OK(hipMemMap(range.start, range.unit, 0, handle, 0));
  CHECK_EQ(hipMemMap(range.start, range.unit, 0, handle, 0), hipErrorInvalidValue);
  CHECK_EQ(hipMemset(range.start, 0, 1), hipErrorInvalidValue);
  CHECK_EQ(hipMemUnmap(range.start, 2 * range.unit), hipErrorInvalidValue);
  CHECK_EQ(hipMemAddressFree(range.start, range.unit), hipErrorInvalidValue);
}

CASE(imports_exported_memory) {
  Virtual range;
  hipMemGenericAllocationHandle_t original = range.create(), imported;
  int descriptor;
  HIP_OK(hipMemExportToShareableHandle(&descriptor, original, hipMemHandleTypePosixFileDescriptor, 0));
  void* osHandle = reinterpret_cast<void*>(static_cast<intptr_t>(descriptor));
  HIP_OK(hipMemImportFromShareableHandle(&imported, osHandle, hipMemHandleTypePosixFileDescriptor));
  close(descriptor);
  range.map(0, original);
  range.map(2, imported);
  HIP_OK(hipMemset(range.start, 6, 1));
  CHECK_EQ(download(range.start + 2 * range.unit, 1)[0], 6);
}

// Forks before HIP is first used. The child runs `use` on each handle that it is sent.
class Partner {
 public:
  explicit Partner(void (*use)(hipIpcMemHandle_t)) {
    CHECK_EQ(pipe(pipe_), 0);
    child_ = fork();
    close(pipe_[child_ ? 0 : 1]);
    if (child_) return;
    for (hipIpcMemHandle_t handle; read(pipe_[0], &handle, sizeof handle) == sizeof handle;) use(handle);
    cases::end(0);
  }

  void send(hipIpcMemHandle_t handle) { CHECK_EQ(write(pipe_[1], &handle, sizeof handle), sizeof handle); }

  void finish() {
    close(pipe_[1]);
    int status;
    waitpid(child_, &status, 0);
    CHECK_EQ(status, 0);
  }

 private:
  int pipe_[2];
  pid_t child_;
};

CASE(another_process_reads_and_writes_an_allocation) {
  Partner partner([](hipIpcMemHandle_t handle) {
    char* opened;
    HIP_OK(hipIpcOpenMemHandle(reinterpret_cast<void**>(&opened), handle, hipIpcMemLazyEnablePeerAccess));
    CHECK_EQ(download(opened + 99, 1)[0], 1);
    HIP_OK(hipMemset(opened, 2, 1));
    CHECK_EQ(hipFree(opened), hipErrorInvalidValue);
    HIP_OK(hipIpcCloseMemHandle(opened));
    CHECK_EQ(hipIpcCloseMemHandle(opened), hipErrorInvalidValue);
  });
  std::vector<char*> blocks;
  for (size_t size : {100, 3 << 20}) {
    char* block = blocks.emplace_back(deviceArray<char>(size));
    HIP_OK(hipMemsetAsync(block, 1, size));
    hipIpcMemHandle_t handle;
    HIP_OK(hipIpcGetMemHandle(&handle, block));
    void* own;
    CHECK_EQ(hipIpcOpenMemHandle(&own, handle, hipIpcMemLazyEnablePeerAccess), hipErrorInvalidContext);
    partner.send(handle);
  }
  partner.finish();
  for (char* block : blocks) CHECK(download(block, 2) == std::vector<char>{2, 1});
}

CASE(cpu_refuses_a_stale_or_made_up_handle) {
  Partner partner([](hipIpcMemHandle_t handle) {
    void* opened;
    CHECK_EQ(hipIpcOpenMemHandle(&opened, handle, hipIpcMemLazyEnablePeerAccess), hipErrorInvalidValue);
  });
  hipIpcMemHandle_t stale, fresh;
  char* block = deviceArray<char>(100);
  HIP_OK(hipIpcGetMemHandle(&stale, block));
  HIP_OK(hipFree(block));
  HIP_OK(hipIpcGetMemHandle(&fresh, deviceArray<char>(100)));
  partner.send(stale);
  partner.send({});
  partner.finish();
}
