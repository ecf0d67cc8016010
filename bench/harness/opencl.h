// The little of OpenCL that the peers' programs need.
#pragma once
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

#include "host_types.h"

namespace opencl {

inline void must(cl_int status, const char* what) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "OpenCL cannot %s: error %d\n", what, status);
  exit(1);
}

inline cl_device_id device;
inline cl_context context;
inline cl_command_queue queue;
inline cl_program program;

inline void start(const char* source) {
  cl_platform_id platform;
  cl_int status;
  must(clGetPlatformIDs(1, &platform, nullptr), "find a platform");
  must(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr), "find a CPU device");
  context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
  must(status, "create a context");
  queue = clCreateCommandQueueWithProperties(context, device, nullptr, &status);
  must(status, "create a queue");
  program = clCreateProgramWithSource(context, 1, &source, nullptr, &status);
  must(status, "create a program");
  status = clBuildProgram(program, 1, &device, "-cl-std=CL3.0", nullptr, nullptr);
  if (status != CL_SUCCESS) {
    static char log[1 << 16];
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, nullptr);
    fputs(log, stderr);
  }
  must(status, "build the program");
}

inline cl_kernel kernelNamed(const char* name) {
  cl_int status;
  cl_kernel kernel = clCreateKernel(program, name, &status);
  must(status, "find the kernel");
  return kernel;
}

// A device pointer is a cl_mem, so it is passed like any other value.
template <typename... Args>
void launch(cl_kernel kernel, dim3 grid, dim3 block, Args... args) {
  [[maybe_unused]] cl_uint index = 0;
  (must(clSetKernelArg(kernel, index++, sizeof args, &args), "set an argument"), ...);
  size_t local[] = {block.x, block.y, block.z};
  size_t global[] = {local[0] * grid.x, local[1] * grid.y, local[2] * grid.z};
  must(clEnqueueNDRangeKernel(queue, kernel, 3, nullptr, global, local, 0, nullptr, nullptr), "launch");
}

inline void finish() { must(clFinish(queue), "finish"); }

}  // namespace opencl
