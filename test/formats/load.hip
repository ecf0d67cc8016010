#include <hip/hip_runtime.h>

#include "cases.h"

static void runStored(const char* path, unsigned dynamicInts = 64) {
  hipModule_t module;
  hipFunction_t mirror, count;
  HIP_OK(hipModuleLoad(&module, path));
  HIP_OK(hipModuleGetFunction(&mirror, module, "mirror"));
  HIP_OK(hipModuleGetFunction(&count, module, "count"));
  int *out, *cells, scale = 10;
  HIP_OK(hipMallocManaged(&out, 66 * sizeof(int)));
  HIP_OK(hipMemset(out, 0, 66 * sizeof(int)));
  cells = out + 64;
  void *mirrorArguments[] = {&out, &scale}, *countArguments[] = {&cells};
  HIP_OK(hipModuleLaunchKernel(mirror, 3, 1, 1, 64, 1, 1, dynamicInts * sizeof(int), nullptr, mirrorArguments, nullptr));
  HIP_OK(hipModuleLaunchKernel(count, 2, 1, 1, 4, 1, 1, 0, nullptr, countArguments, nullptr));
  HIP_OK(hipDeviceSynchronize());
  for (int i = 0; i < 64; i++) CHECK_EQ(out[i], 3 * ((63 - (i ^ 1)) * scale + 5));
  CHECK_EQ(cells[1], 32);
}

CASE(a_code_object_of_version_1_still_runs) { runStored(getenv("VERSION_1")); }

CASE(checked_code_is_given_too_little_shared_memory) { runStored(getenv("CHECKED"), 63); }
