/** Compiling at run time. */
import { api } from "../schema.ts";

export default {
  hiprtcVersion: api("4.2", "Gives the compiler's version.", [
    "out int* major", "out int* minor",
  ], { returns: "hiprtcResult", header: "hiprtc.h" }),
  hiprtcGetErrorString: api("4.2", "Returns a result's name.", [
    "hiprtcResult result",
  ], { returns: "const char*", header: "hiprtc.h" }),
  hiprtcCreateProgram: api("4.2", "Creates a program from source text and headers.", [
    "out hiprtcProgram* prog", "const char* src", "const char* name", "int numHeaders", "const char** headers",
    "const char** includeNames",
  ], { returns: "hiprtcResult", header: "hiprtc.h" }),
  hiprtcDestroyProgram: api("4.2", "Destroys a program.", [
    "inout hiprtcProgram* prog",
  ], { returns: "hiprtcResult", header: "hiprtc.h" }),
  hiprtcAddNameExpression: api("4.2", "Asks for a template instance or a name's mangled form.", [
    "hiprtcProgram prog", "const char* name_expression",
  ], { returns: "hiprtcResult", header: "hiprtc.h" }),
  hiprtcCompileProgram: api("4.2", "Compiles a program.", [
    "hiprtcProgram prog", "int numOptions", "const char** options",
  ], { returns: "hiprtcResult", header: "hiprtc.h" }),
  hiprtcGetLoweredName: api("4.2", "Gives the mangled form of a name expression.", [
    "hiprtcProgram prog", "const char* name_expression", "out const char** lowered_name",
  ], { returns: "hiprtcResult", header: "hiprtc.h" }),
  hiprtcGetProgramLogSize: api("4.2", "Gives the size of the diagnostics.", [
    "hiprtcProgram prog", "out size_t* logSizeRet",
  ], { returns: "hiprtcResult", header: "hiprtc.h" }),
  hiprtcGetProgramLog: api("4.2", "Copies out the diagnostics.", [
    "hiprtcProgram prog", "char* log",
  ], { returns: "hiprtcResult", header: "hiprtc.h" }),
  hiprtcGetCodeSize: api("4.2", "Gives the size of the code object.", [
    "hiprtcProgram prog", "out size_t* codeSizeRet",
  ], { returns: "hiprtcResult", header: "hiprtc.h" }),
  hiprtcGetCode: api("4.2", "Copies out the code object.", [
    "hiprtcProgram prog", "char* code",
  ], { returns: "hiprtcResult", header: "hiprtc.h" }),
  hiprtcGetBitcodeSize: api("5.3", "Gives the size of the relocatable code.", [
    "hiprtcProgram prog", "out size_t* bitcode_size",
  ], { returns: "hiprtcResult", header: "hiprtc.h" }),
  hiprtcGetBitcode: api("5.3", "Copies out the relocatable code.", [
    "hiprtcProgram prog", "char* bitcode",
  ], { returns: "hiprtcResult", header: "hiprtc.h" }),
  hiprtcLinkCreate: api("4.2", "Begins a link.", [
    "unsigned num_options", "hiprtcJIT_option* option_ptr", "void** option_vals_pptr",
    "out hiprtcLinkState* hip_link_state_ptr",
  ], { returns: "hiprtcResult", header: "hiprtc.h" }),
  hiprtcLinkAddFile: api("4.2", "Adds a file to a link.", [
    "hiprtcLinkState hip_link_state", "hiprtcJITInputType input_type", "const char* file_path", "unsigned num_options",
    "hiprtcJIT_option* options_ptr", "void** option_values",
  ], { returns: "hiprtcResult", header: "hiprtc.h" }),
  hiprtcLinkAddData: api("4.2", "Adds bytes to a link.", [
    "hiprtcLinkState hip_link_state", "hiprtcJITInputType input_type", "void* image", "size_t image_size",
    "const char* name", "unsigned num_options", "hiprtcJIT_option* options_ptr", "void** option_values",
  ], { returns: "hiprtcResult", header: "hiprtc.h" }),
  hiprtcLinkComplete: api("4.2", "Links, and gives the code object.", [
    "hiprtcLinkState hip_link_state", "out void** bin_out", "out size_t* size_out",
  ], { returns: "hiprtcResult", header: "hiprtc.h" }),
  hiprtcLinkDestroy: api("4.2", "Ends a link and frees its output.", [
    "hiprtcLinkState hip_link_state",
  ], { returns: "hiprtcResult", header: "hiprtc.h" }),
};
