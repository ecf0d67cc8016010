// The core's LibraryHost: loading foreign libraries, and the byte work that would slow a small call.
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <unistd.h>

#include <bit>

#include "../libraries/scalars.h"
#include "bindings.h"

namespace rosehip::host {
namespace {

// A namespace of the loader, with a C library and so an environment of its own.
Lmid_t createNamespace(const std::vector<std::string>& settings) {
  Lmid_t id;
  void* libc = dlmopen(LM_ID_NEWLM, LIBC_SO, RTLD_LAZY);
  if (!libc || dlinfo(libc, RTLD_DI_LMID, &id) != 0) throw EngineError(hipErrorOperatingSystem, dlerror());
  static auto& variables = *new std::vector<char*>;
  for (const std::string& setting : settings) variables.push_back(strdup(setting.c_str()));
  for (char** variable = environ; variable && *variable; variable++) variables.push_back(strdup(*variable));
  variables.push_back(nullptr);
  *static_cast<char***>(dlsym(libc, "environ")) = variables.data();
  return id;
}

// With `settings`, the library is a copy apart from any that the program has, and neither can see the other.
std::tuple<void*, std::string> openLibrary(const std::string& path,
                                           const std::optional<std::vector<std::string>>& settings) {
  const auto apart = [&] {
    static const Lmid_t id = createNamespace(*settings);
    return id;
  };
  void* library = settings ? dlmopen(apart(), path.c_str(), RTLD_LAZY) : dlopen(path.c_str(), RTLD_LAZY);
  if (!library) return {nullptr, dlerror()};
  // Queued work must end before the library's destructors run.
  std::atexit(finishWorkAtExit);
  return {library, ""};
}

uint64_t findSymbol(void* library, const std::string& name) {
  return reinterpret_cast<uint64_t>(dlsym(library, name.c_str()));
}

JSValue packWords(const std::vector<uint64_t>& words) { return copyToUint8Array(std::as_bytes(std::span(words))); }

uint64_t elementOf(JSValueConst array, uint32_t index) {
  return bitsOf(Owned(JS_GetPropertyUint32(js, array, index)).value);
}

JSValue shapeOf(JSValue kindList, JSValue values, uint32_t setting) {
  enum Kind { kValue, kPointer, kRoughValue };
  const auto kinds = viewBytes(kindList);
  uint64_t pointers[kMostArguments];
  size_t pointerCount = 0;
  char text[11 * (kMostArguments + 1)], *end = text;
  // Seven bits a character keep the text ASCII, and the seventh marks a number's end.
  const auto append = [&](uint64_t value) {
    for (; value >= 64; value >>= 6) *end++ = value & 63;
    *end++ = value | 64;
  };
  append(setting);
  for (uint32_t index = 0; index < kinds.size(); index++) {
    const uint64_t value = elementOf(values, index);
    if (const auto kind = static_cast<Kind>(kinds[index]); kind != kPointer) {
      append(kind == kRoughValue ? std::bit_width(value) : value);
      continue;
    }
    pointers[pointerCount++] = value;
    const uint64_t firstEqual = std::find(pointers, pointers + pointerCount, value) - pointers;
    append(value == 0 ? 0 : 1 + (value % 16 != 0) + 2 * firstEqual);
  }
  return JS_NewStringLen(js, text, end - text);
}

uint32_t classOfScalar(const std::byte* scalar, uint32_t bytes, Exact one) {
  return library::classOf(scalar, bytes, one.bits);
}

struct Patch {
  uint64_t at, argument, bytes;
};

void patch(JSValue command, JSValue patches, JSValue values) {
  auto* const bytes = const_cast<std::byte*>(viewBytes(command).data());
  const auto list = viewBytes(patches);
  for (const Patch& each : std::span(reinterpret_cast<const Patch*>(list.data()), list.size() / sizeof(Patch))) {
    const uint64_t value = elementOf(values, each.argument);
    if (each.bytes == 0) {
      memcpy(bytes + each.at, &value, sizeof value);
    } else {
      memcpy(bytes + each.at, reinterpret_cast<const void*>(value), each.bytes);
    }
  }
}

const Bindings kLibraries{
    "host.libraries",
    {
        blocking<&openLibrary>("open"),
        blocking<&findSymbol>("find"),
        quick<&createForeignCpuKernel>("createForeignCpuKernel"),
        quick<&packWords>("packWords"),
        quick<&shapeOf>("shapeOf"),
        quick<&classOfScalar>("classOfScalar"),
        quick<&patch>("patch"),
    },
};

}  // namespace
}  // namespace rosehip::host
