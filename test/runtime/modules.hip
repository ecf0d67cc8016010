// MODULE names the code object that is built from module.hip.
#include <hip/hip_runtime.h>
#include <sys/mman.h>

#include <string>

#include "gate.h"

static std::string image() {
  FILE* file = fopen(getenv("MODULE"), "rb");
  CHECK(file);
  std::string bytes(1 << 20, 0);
  bytes.resize(fread(bytes.data(), 1, bytes.size(), file));
  fclose(file);
  return bytes;
}

static int advance(hipModule_t module) {
  hipFunction_t function;
  HIP_OK(hipModuleGetFunction(&function, module, "advance"));
  int* out = pinned();
  void* arguments[] = {&out};
  HIP_OK(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  HIP_OK(hipDeviceSynchronize());
  return *out;
}

CASE(each_load_has_its_own_variables) {
  hipModule_t fromFile, fromMemory;
  HIP_OK(hipModuleLoad(&fromFile, getenv("MODULE")));
  HIP_OK(hipModuleLoadData(&fromMemory, image().data()));
  void* step;
  size_t size;
  HIP_OK(hipModuleGetGlobal(&step, &size, fromMemory, "step"));
  CHECK_EQ(size, sizeof(int));
  HIP_OK(hipMemsetD32(step, 20, 1));
  CHECK_EQ(advance(fromFile), 103);
  CHECK_EQ(advance(fromMemory), 120);
  void* total;
  HIP_OK(hipModuleGetGlobal(&total, nullptr, fromFile, "total"));
  CHECK_EQ(*static_cast<int*>(total), 103);
}

CASE(unloading_ends_the_handles) {
  hipModule_t module;
  hipFunction_t function;
  HIP_OK(hipModuleLoad(&module, getenv("MODULE")));
  CHECK_EQ(hipModuleGetFunction(&function, module, "absent"), hipErrorNotFound);
  HIP_OK(hipModuleGetFunction(&function, module, "advance"));
  HIP_OK(hipModuleUnload(module));
  CHECK_EQ(hipModuleUnload(module), hipErrorNotFound);
  CHECK_EQ(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr), hipErrorInvalidHandle);
  CHECK_EQ(hipModuleLoad(&module, "/no/such/file"), hipErrorFileNotFound);
}

CASE(corrupt_code_objects_are_refused) {
  const std::string good = image();
  hipModule_t module;
  for (size_t at = 0; at < good.size(); at += at < 64 ? 1 : 97) {
    std::string bad = good + std::string(1 << 16, 0);
    bad[at] ^= 0x01;
    CHECK_EQ(hipModuleLoadData(&module, bad.data()), hipErrorInvalidImage);
  }
}

CASE(truncated_code_objects_are_refused) {
  const std::string good = image();
  constexpr size_t kRoom = 1 << 20;
  auto* room = static_cast<char*>(mmap(nullptr, 2 * kRoom, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  hipModule_t module;
  CHECK_EQ(mprotect(room + kRoom, kRoom, PROT_NONE), 0);
  for (size_t size : {size_t{1}, size_t{31}, size_t{32}, size_t{100}, good.size() - 1}) {
    void* start = memcpy(room + kRoom - size, good.data(), size);
    CHECK_EQ(hipModuleLoadData(&module, start), hipErrorInvalidImage);
  }
}
