/** Launching kernels. */
import { api } from "../schema.ts";

export default {
  hipLaunchKernel: api("4.2", "Queues a kernel of the program.", [
    "const void* function_address", "dim3 numBlocks", "dim3 dimBlocks", "void** args", "size_t sharedMemBytes = 0",
    "hipStream_t stream = 0",
  ], { perThread: "5.2" }),
  hipExtLaunchKernel: api("4.2", "Queues a kernel between two events.", [
    "const void* function_address", "dim3 numBlocks", "dim3 dimBlocks", "void** args", "size_t sharedMemBytes",
    "hipStream_t stream", "hipEvent_t startEvent", "hipEvent_t stopEvent", "int flags",
  ]),
  hipModuleLaunchKernel: api("4.2", "Queues a module's kernel.", [
    "hipFunction_t f", "unsigned gridDimX", "unsigned gridDimY", "unsigned gridDimZ", "unsigned blockDimX",
    "unsigned blockDimY", "unsigned blockDimZ", "unsigned sharedMemBytes", "hipStream_t stream", "void** kernelParams",
    "void** extra",
  ]),
  hipExtModuleLaunchKernel: api("4.2", "Queues a module's kernel, sized in threads, between two events.", [
    "hipFunction_t f", "uint32_t globalWorkSizeX", "uint32_t globalWorkSizeY", "uint32_t globalWorkSizeZ",
    "uint32_t localWorkSizeX", "uint32_t localWorkSizeY", "uint32_t localWorkSizeZ", "size_t sharedMemBytes",
    "hipStream_t hStream", "void** kernelParams", "void** extra", "hipEvent_t startEvent = NULL",
    "hipEvent_t stopEvent = NULL", "uint32_t flags = 0",
  ], {
    aliases: { _Z24hipExtModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_j: "4.2" },
    header: "hip_ext.h",
  }),
  hipHccModuleLaunchKernel: api("4.2", "Is hipExtModuleLaunchKernel without flags.", [
    "hipFunction_t f", "uint32_t globalWorkSizeX", "uint32_t globalWorkSizeY", "uint32_t globalWorkSizeZ",
    "uint32_t localWorkSizeX", "uint32_t localWorkSizeY", "uint32_t localWorkSizeZ", "size_t sharedMemBytes",
    "hipStream_t hStream", "void** kernelParams", "void** extra", "hipEvent_t startEvent = NULL",
    "hipEvent_t stopEvent = NULL",
  ], {
    aliases: { _Z24hipHccModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_: "4.2" },
    header: "hip_ext.h",
    deprecated: "hipExtModuleLaunchKernel",
  }),
  hipLaunchCooperativeKernel: api("4.2", "Queues a kernel whose blocks are all resident at once.", [
    "const void* f", "dim3 gridDim", "dim3 blockDimX", "void** kernelParams", "unsigned sharedMemBytes",
    "hipStream_t stream",
  ], { perThread: "5.2" }),
  hipModuleLaunchCooperativeKernel: api("5.5", "Queues a module's kernel whose blocks are all resident at once.", [
    "hipFunction_t f", "unsigned gridDimX", "unsigned gridDimY", "unsigned gridDimZ", "unsigned blockDimX",
    "unsigned blockDimY", "unsigned blockDimZ", "unsigned sharedMemBytes", "hipStream_t stream", "void** kernelParams",
  ]),
  hipLaunchCooperativeKernelMultiDevice: api("4.2", "Queues one cooperative kernel across devices.", [
    "hipLaunchParams* launchParamsList", "int numDevices", "unsigned flags",
  ]),
  hipModuleLaunchCooperativeKernelMultiDevice: api("5.5", "Queues a module's cooperative kernel across devices.", [
    "hipFunctionLaunchParams* launchParamsList", "unsigned numDevices", "unsigned flags",
  ]),
  hipExtLaunchMultiKernelMultiDevice: api("4.2", "Queues a kernel on each of several devices.", [
    "hipLaunchParams* launchParamsList", "int numDevices", "unsigned flags",
  ]),
  hipConfigureCall: api("4.2", "Begins a launch in three steps.", [
    "dim3 gridDim", "dim3 blockDim", "size_t sharedMem = 0", "hipStream_t stream = 0",
  ]),
  hipSetupArgument: api("4.2", "Adds an argument to the configured launch.", [
    "const void* arg", "size_t size", "size_t offset",
  ]),
  hipLaunchByPtr: api("4.2", "Queues the configured launch.", ["const void* func"]),
  __hipPushCallConfiguration: api("4.2", "Saves what stands between <<< and >>>.", [
    "dim3 gridDim", "dim3 blockDim", "size_t sharedMem = 0", "hipStream_t stream = 0",
  ]),
  __hipPopCallConfiguration: api("4.2", "Gives a kernel's stub the saved configuration.", [
    "out dim3* gridDim", "out dim3* blockDim", "out size_t* sharedMem", "out hipStream_t* stream",
  ]),
};
