// The CUDA engine on a mock of the driver. DRIVER and OLD_DRIVER name its two builds.
#include <dlfcn.h>
#include <hip/hip_runtime.h>

#include <thread>

#include "mock_driver.h"
#include "objects.h"

// The engine's own dlopen then finds it by its name.
static MockDriver& loadDriver(const char* variable = "DRIVER") {
  void* library = dlopen(getenv(variable), RTLD_NOW);
  CHECK(library);
  return *static_cast<MockDriver*>(dlsym(library, "mock"));
}

__global__ void doNothing() {}

static hipError_t createMasked(hipStream_t* stream, uint64_t mask) {
  const uint32_t words[] = {uint32_t(mask), uint32_t(mask >> 32)};
  return hipExtStreamCreateWithCUMask(stream, 2, words);
}

CASE(aDriverWithoutGreenContextsRefusesOnlyMasks) {
  MockDriver& mock = loadDriver("OLD_DRIVER");
  hipStream_t stream;
  CHECK_EQ(createMasked(&stream, 0xff), hipErrorNotSupported);
  CHECK(strstr(rosehipGetLastErrorReason(), "driver 555"));
  CHECK_EQ(hipGetLastError(), hipErrorNotSupported);
  doNothing<<<1, 1, 0, newStream()>>>();
  HIP_OK(hipGetLastError());
  HIP_OK(hipDeviceSynchronize());
  CHECK_EQ(mock.lastLaunchDevice, 0);
}

CASE(aDriverBefore525IsNamedAsTooOld) {
  loadDriver().version = 11080;
  int count;
  CHECK(hipGetDeviceCount(&count) != hipSuccess);
  CHECK(strstr(rosehipGetLastErrorReason(), "older than 525"));
}

CASE(eachCallRunsInItsDevicesContextOnAnyThread) {
  MockDriver& mock = loadDriver();
  mock.computeMajors = {7, 6, 9};
  CHECK_EQ(deviceCount(), 2);
  hipEvent_t last = nullptr;
  const auto useDevice = [&](int device) {
    void* memory;
    HIP_OK(hipSetDevice(device));
    HIP_OK(hipMalloc(&memory, 256));
    const hipStream_t stream = newStream();
    if (last) HIP_OK(hipStreamWaitEvent(stream, last, 0));
    doNothing<<<1, 1, 0, stream>>>();
    HIP_OK(hipEventRecord(last = newEvent(), stream));
    HIP_OK(hipGetLastError());
    HIP_OK(hipDeviceSynchronize());
    CHECK_EQ(mock.lastAllocationDevice, 2 * device);
    CHECK_EQ(mock.lastLaunchDevice, 2 * device);
  };
  for (const int device : {1, 0, 1}) {
    useDevice(device);
    std::thread(useDevice, 1 - device).join();
  }
}

CASE(everyStatusBecomesAnErrorOfHip) {
  MockDriver& mock = loadDriver();
  const auto errorFor = [&](int status) {
    void* memory;
    mock.allocationStatus = status;
    return hipMalloc(&memory, 256);
  };
  CHECK_EQ(errorFor(2), hipErrorOutOfMemory);
  CHECK_EQ(errorFor(222), hipErrorNoBinaryForGpu);
  CHECK_EQ(errorFor(716), hipErrorIllegalAddress);
  for (int status = 1; status < 1100; status++) {
    const hipError_t error = errorFor(status);
    CHECK(error != hipSuccess);
    CHECK_EQ(error == hipErrorUnknown, strcmp(hipGetErrorName(error), "hipErrorUnknown") == 0);
  }
}

CASE(disjointMasksGetDisjointUnits) {
  MockDriver& mock = loadDriver();
  uint64_t taken = 0;
  for (int first = 0; first < 4; first++) {
    hipStream_t stream;
    HIP_OK(createMasked(&stream, 0x1111111111111111u << first));
    CHECK_EQ(__builtin_popcountll(mock.lastStreamUnits), kMockUnits / 4);
    CHECK_EQ(mock.lastStreamUnits & taken, 0);
    taken |= mock.lastStreamUnits;
  }
}

CASE(greenContextsAreSharedThenReleased) {
  MockDriver& mock = loadDriver();
  for (uint64_t mask = 1; mask <= 100; mask++) {
    hipStream_t streams[2];
    for (hipStream_t& stream : streams) HIP_OK(createMasked(&stream, mask));
    for (hipStream_t stream : streams) HIP_OK(hipStreamDestroy(stream));
  }
  CHECK_EQ(mock.greenContextsMade, 100);
  CHECK(mock.greenContextsAlive <= 10);
}
