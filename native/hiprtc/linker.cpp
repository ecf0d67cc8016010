// hiprtc's links of relocatable device code.
#include <cstdio>
#include <fstream>
#include <sstream>

#include "api.h"

using namespace rosehip::rtc;

namespace {

struct Link {
  Message inputs;
  std::string code;
  char* errorLog = nullptr;
  size_t errorLogBytes = 0;
};

auto& links() { return Registry<hiprtcLinkState, Link, HIPRTC_ERROR_INVALID_INPUT>::instance(); }

bool isBitcode(hiprtcJITInputType type) {
  return type >= HIPRTC_JIT_INPUT_LLVM_BITCODE && type <= HIPRTC_JIT_INPUT_LLVM_ARCHIVES_OF_BUNDLED_BITCODE;
}

hiprtcResult addInput(Link& link, const char* name, std::string_view bytes) {
  link.inputs.push_back({"inputName", name ? name : ""});
  link.inputs.push_back({"input", std::string(bytes)});
  return HIPRTC_SUCCESS;
}

}  // namespace

// Apart from the error log, the options tune another vendor's code generator.
hiprtcResult hiprtcLinkCreate(unsigned optionCount, hiprtcJIT_option* options, void** values, hiprtcLinkState* handle) {
  if (!handle || (optionCount > 0 && (!options || !values))) return HIPRTC_ERROR_INVALID_INPUT;
  Link link;
  for (unsigned index = 0; index < optionCount; index++) {
    if (options[index] == HIPRTC_JIT_ERROR_LOG_BUFFER) link.errorLog = static_cast<char*>(values[index]);
    if (options[index] == HIPRTC_JIT_ERROR_LOG_BUFFER_SIZE_BYTES) {
      link.errorLogBytes = reinterpret_cast<uintptr_t>(values[index]);
    }
  }
  *handle = links().add(std::move(link));
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcLinkAddFile(hiprtcLinkState handle, hiprtcJITInputType type, const char* path, unsigned,
                               hiprtcJIT_option*, void**) {
  if (!path || !isBitcode(type)) return HIPRTC_ERROR_INVALID_INPUT;
  return links().with(handle, [&](Link& link) {
    std::ostringstream bytes;
    if (!(bytes << std::ifstream(path, std::ios::binary).rdbuf())) return HIPRTC_ERROR_PROGRAM_CREATION_FAILURE;
    return addInput(link, path, bytes.view());
  });
}

hiprtcResult hiprtcLinkAddData(hiprtcLinkState handle, hiprtcJITInputType type, void* image, size_t size,
                               const char* name, unsigned, hiprtcJIT_option*, void**) {
  if (!image || size == 0 || !isBitcode(type)) return HIPRTC_ERROR_INVALID_INPUT;
  return links().with(handle, [&](Link& link) { return addInput(link, name, {static_cast<char*>(image), size}); });
}

hiprtcResult hiprtcLinkComplete(hiprtcLinkState handle, void** code, size_t* size) {
  if (!code || !size) return HIPRTC_ERROR_INVALID_INPUT;
  return links().with(handle, [&](Link& link) {
    Message answer = askCompiler(link.inputs);
    std::string log = valueOf(answer, "log");
    if (link.errorLog) std::snprintf(link.errorLog, link.errorLogBytes, "%s", log.c_str());
    if (!succeeded(answer)) {
      // There is no other way to learn why.
      if (!link.errorLog) std::fputs(log.c_str(), stderr);
      return HIPRTC_ERROR_LINKING;
    }
    link.code = valueOf(answer, "code");
    *code = link.code.data();
    *size = link.code.size();
    return HIPRTC_SUCCESS;
  });
}

hiprtcResult hiprtcLinkDestroy(hiprtcLinkState handle) { return links().remove(handle); }
