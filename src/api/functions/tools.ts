/** Hooks for AMD's profiler, debugger and compiler support. */
import { api } from "../schema.ts";

export default {
  hipProfilerStart: api("4.2", "Starts the vendor's profiler.", [], { deprecated: "rosehip trace" }),
  hipProfilerStop: api("4.2", "Stops the vendor's profiler.", [], { deprecated: "rosehip trace" }),
  hipApiName: api("4.2", "Returns the name of a tracer's call id.", ["uint32_t id"], { returns: "const char*" }),
  hipGetCmdName: api("4.2", "Returns the name of a tracer's command id.", [
    "unsigned op",
  ], { returns: "const char*", header: null }),
  hipRegisterTracerCallback: api("5.3", "Installs the vendor's tracer.", [
    "void* callback",
  ], { returns: "void", header: null }),
  amd_dbgapi_get_build_name: api("4.5", "Returns the build's name.", [], { returns: "const char*", header: null }),
  amd_dbgapi_get_git_hash: api("4.5", "Returns the build's commit.", [], { returns: "const char*", header: null }),
  amd_dbgapi_get_build_id: api("4.5", "Returns the build's number.", [], { returns: "size_t", header: null }),
  __hipGetPCH: api("4.2", "Gives the precompiled header.", [
    "out const char** pch", "out unsigned* size",
  ], { returns: "void", header: null }),
  __gnu_h2f_ieee: api("4.2", "Widens a half to a float.", ["unsigned short bits"], { returns: "float", header: null }),
  __gnu_f2h_ieee: api("4.2", "Rounds a float to a half.", ["float value"], { returns: "unsigned short", header: null }),
};
