// Compiles a kernel with hiprtc, and has it write past the end.
#include <hip/hip_runtime.h>
#include <hip/hiprtc.h>

#include "support.h"

CASE(past_the_end) {
  const char* source = "extern \"C\" __global__ void fill(int* data) {\n  data[threadIdx.x] = 1;\n}\n";
  hiprtcProgram program;
  size_t size;
  CHECK_EQ(hiprtcCreateProgram(&program, source, "fill.hip", 0, nullptr, nullptr), HIPRTC_SUCCESS);
  CHECK_EQ(hiprtcCompileProgram(program, 0, nullptr), HIPRTC_SUCCESS);
  CHECK_EQ(hiprtcGetCodeSize(program, &size), HIPRTC_SUCCESS);
  std::vector<char> code(size);
  CHECK_EQ(hiprtcGetCode(program, code.data()), HIPRTC_SUCCESS);

  hipModule_t module;
  hipFunction_t fill;
  HIP_OK(hipModuleLoadData(&module, code.data()));
  HIP_OK(hipModuleGetFunction(&fill, module, "fill"));
  int* data = unwritten(31);
  void* arguments[] = {&data};
  HIP_OK(hipModuleLaunchKernel(fill, 1, 1, 1, 32, 1, 1, 0, nullptr, arguments, nullptr));
  finish();
}
