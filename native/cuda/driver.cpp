#include "driver.h"

#include <dlfcn.h>

#include "../engine/engine.h"
#include "errors.h"

namespace rosehip::cuda {

namespace {

void* openDriver() {
  void* library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!library) throw EngineError(hipErrorNoDevice, std::string("no NVIDIA driver was found (") + dlerror() + ")");
  return library;
}

}  // namespace

void* findEntry(const char* name) {
  static void* const library = openDriver();
  return dlsym(library, name);
}

}  // namespace rosehip::cuda
