/** Code objects, and the properties of their kernels. */
import { api } from "../schema.ts";

export default {
  hipModuleLoad: api("4.2", "Loads a code object from a file.", ["out hipModule_t* module", "const char* fname"]),
  hipModuleLoadData: api("4.2", "Loads a code object from memory.", ["out hipModule_t* module", "const void* image"]),
  hipModuleLoadDataEx: api("4.2", "Loads a code object from memory, with options.", [
    "out hipModule_t* module", "const void* image", "unsigned numOptions", "hipJitOption* options",
    "void** optionValues",
  ]),
  hipModuleUnload: api("4.2", "Unloads a module.", ["hipModule_t module"]),
  hipModuleGetFunction: api("4.2", "Finds a module's kernel by name.", [
    "out hipFunction_t* function", "hipModule_t module", "const char* kname",
  ]),
  hipModuleGetGlobal: api("4.2", "Finds a module's variable by name.", [
    "out hipDeviceptr_t* dptr", "out size_t* bytes", "hipModule_t hmod", "const char* name",
  ]),
  hipGetFuncBySymbol: api("6.2", "Gives the handle of a kernel of the program.", [
    "out hipFunction_t* functionPtr", "const void* symbolPtr",
  ]),
  hipFuncGetAttributes: api("4.2", "Describes a kernel.", ["out hipFuncAttributes* attr", "const void* func"]),
  hipFuncGetAttribute: api("4.2", "Gives one property of a kernel.", [
    "out int* value", "hipFunction_attribute attrib", "hipFunction_t hfunc",
  ]),
  hipFuncSetAttribute: api("4.2", "Sets a property of a kernel.", [
    "const void* func", "hipFuncAttribute attr", "int value",
  ]),
  hipFuncSetCacheConfig: api("4.2", "States a kernel's cache preference.", [
    "const void* func", "hipFuncCache_t config",
  ]),
  hipFuncSetSharedMemConfig: api("4.2", "States a kernel's preferred bank width.", [
    "const void* func", "hipSharedMemConfig config",
  ]),
  hipKernelNameRef: api("4.2", "Returns a kernel's name, from its handle.", [
    "hipFunction_t f",
  ], { returns: "const char*" }),
  hipKernelNameRefByPtr: api("4.2", "Returns a kernel's name, from its host address.", [
    "const void* hostFunction", "hipStream_t stream",
  ], { returns: "const char*" }),
};
