#include <hip/hip_runtime.h>

#include <string>
#include <thread>

#include "gate.h"

__device__ int counter = 5;
__managed__ int shared = 11;

__global__ void bump() {
  counter++;
  shared++;
}

static int counterValue() {
  int value;
  HIP_OK(hipMemcpyFromSymbol(&value, HIP_SYMBOL(counter), sizeof value));
  return value;
}

CASE(the_last_error_survives_calls_that_succeed) {
  CHECK_EQ(hipSetDevice(-1), hipErrorInvalidDevice);
  HIP_OK(hipSetDevice(0));
  std::thread([] { CHECK_EQ(hipGetLastError(), hipSuccess); }).join();
  CHECK_EQ(hipPeekAtLastError(), hipErrorInvalidDevice);
  CHECK(strstr(rosehipGetLastErrorReason(), "no device -1"));
  CHECK_EQ(hipGetLastError(), hipErrorInvalidDevice);
  CHECK_EQ(hipGetLastError(), hipSuccess);
}

CASE(errors_have_names) {
  CHECK(std::string(hipGetErrorName(hipErrorMemoryAllocation)) == "hipErrorOutOfMemory");
  CHECK(std::string(hipGetErrorString(hipErrorInvalidValue)) == "invalid argument");
  const char* text;
  CHECK_EQ(hipDrvGetErrorName(static_cast<hipError_t>(1234), &text), hipErrorInvalidValue);
}

CASE(attributes_agree_with_properties) {
  hipDeviceProp_t properties;
  HIP_OK(hipGetDeviceProperties(&properties, 0));
  properties = {};  // A later answer is a copy, which must not depend on the first one's memory.
  HIP_OK(hipGetDeviceProperties(&properties, 0));
  auto attribute = [](hipDeviceAttribute_t which) {
    int value;
    HIP_OK(hipDeviceGetAttribute(&value, which, 0));
    return value;
  };
  CHECK_EQ(attribute(hipDeviceAttributeWarpSize), 32);
  CHECK_EQ(attribute(hipDeviceAttributeMaxBlockDimY), properties.maxThreadsDim[1]);
  CHECK_EQ(attribute(hipDeviceAttributeMaxSharedMemoryPerBlock), properties.sharedMemPerBlock);
  CHECK_EQ(attribute(hipDeviceAttributeMultiprocessorCount), properties.multiProcessorCount);
  CHECK(properties.arch.hasDoubles && !properties.arch.hasDynamicParallelism);
  CHECK(std::string(properties.gcnArchName) == "gfx1030");
  char name[4];
  HIP_OK(hipDeviceGetName(name, sizeof name, 0));
  CHECK(std::string(properties.name, 3) == name);
}

CASE(devices_are_found_by_bus_id) {
  for (int device = 0; device < deviceCount(); device++) {
    char busId[16];
    int found;
    HIP_OK(hipDeviceGetPCIBusId(busId, sizeof busId, device));
    HIP_OK(hipDeviceGetByPCIBusId(&found, busId));
    CHECK_EQ(found, device);
  }
}

CASE(limits_read_back) {
  size_t value;
  HIP_OK(hipDeviceSetLimit(hipLimitStackSize, 8192));
  HIP_OK(hipDeviceGetLimit(&value, hipLimitStackSize));
  CHECK_EQ(value, 8192);
  CHECK_EQ(hipDeviceSetLimit(hipLimitStackSize, SIZE_MAX), hipErrorInvalidValue);
  CHECK_EQ(hipDeviceGetLimit(&value, static_cast<hipLimit_t>(-1)), hipErrorUnsupportedLimit);
}

CASE(functions_are_found_by_name) {
  void* function;
  hipDriverProcAddressQueryResult status;
  HIP_OK(hipGetProcAddress("hipGetDeviceProperties", &function, 603, 0, &status));
  CHECK_EQ(function, reinterpret_cast<void*>(hipGetDevicePropertiesR0600));
  CHECK_EQ(hipGetProcAddress("malloc", &function, 603, 0, &status), hipErrorInvalidValue);
  CHECK_EQ(status, HIP_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
}

CASE(a_reset_starts_the_device_afresh) {
  hipStream_t stream = newStream();
  bump<<<1, 1>>>();
  CHECK_EQ(counterValue(), 6);
  HIP_OK(hipDeviceReset());
  CHECK_EQ(hipStreamQuery(stream), hipErrorContextIsDestroyed);
  CHECK_EQ(counterValue(), 5);
  bump<<<1, 1, 0, hipStreamPerThread>>>();
  CHECK_EQ(counterValue(), 6);
  CHECK_EQ(shared, 13);
}

CASE(several_devices_have_their_own_variables_and_share_managed_ones) {
  if (deviceCount() < 2) SKIP("there is one device");
  shared = 20;
  bump<<<1, 1>>>();
  CHECK_EQ(counterValue(), 6);
  HIP_OK(hipSetDevice(1));
  CHECK_EQ(counterValue(), 5);
  bump<<<1, 1>>>();
  HIP_OK(hipDeviceSynchronize());
  CHECK_EQ(shared, 22);
}

CASE(several_threads_have_their_own_current_device) {
  if (deviceCount() < 2) SKIP("there is one device");
  HIP_OK(hipSetDevice(1));
  hipStream_t stream = newStream();
  std::thread([&] {
    int device;
    HIP_OK(hipGetDevice(&device));
    CHECK_EQ(device, 0);
    CHECK_EQ(hipGetStreamDeviceId(stream), 1);
    CHECK_EQ(hipEventRecord(newEvent(), stream), hipErrorInvalidHandle);
  }).join();
}

#pragma clang diagnostic ignored "-Wdeprecated-declarations"
CASE(several_contexts_form_a_stack) {
  if (deviceCount() < 2) SKIP("there is one device");
  hipCtx_t first, second, popped;
  int device;
  HIP_OK(hipCtxCreate(&first, 0, 0));
  HIP_OK(hipCtxCreate(&second, 0, 1));
  HIP_OK(hipGetDevice(&device));
  CHECK_EQ(device, 1);
  HIP_OK(hipCtxPopCurrent(&popped));
  CHECK_EQ(popped, second);
  HIP_OK(hipCtxGetDevice(&device));
  CHECK_EQ(device, 0);
  HIP_OK(hipCtxDestroy(first));
  CHECK_EQ(hipCtxPopCurrent(&popped), hipErrorInvalidContext);
}
