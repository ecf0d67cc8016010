#include "services.h"

#include <cstdio>
#include <cstdlib>

#include "../../system/device_text.h"
#include "../memory/cpu_memory.h"
#include "../profile/observer.h"
#include "../system/clock.h"
#include "executor.h"

namespace rosehip::cpu {
namespace {

Executor& executor() { return *Executor::running(); }

// Inlined, so that the return address is in the kernel's code.
[[noreturn, gnu::always_inline]] inline void endLaunch(int code, const char* what) {
  executor().setFault({code, what, static_cast<const std::byte*>(__builtin_return_address(0)) - 1});
  executor().abandon();
}

void yield() { executor().isOnLaneFiber() ? executor().lockstep().yield() : executor().yield(); }

// Text is put together first, so that it comes out whole and no bad pointer is met under stdio's lock.
int32_t print(const char* format, const std::byte* arguments) {
  if (!format) return -1;
  const std::string text = formatDeviceText(format, arguments);
  fwrite(text.data(), 1, text.size(), stdout);
  executor().notePrinting();
  return int32_t(text.size());
}

[[noreturn]] void assertFail(const char* condition, const char* file, uint32_t line, const char* function) {
  const std::string text = std::string(file) + ":" + std::to_string(line) + ": " + function +
                           ": Device-side assertion `" + condition + "' failed.\n";
  fputs(text.c_str(), stderr);
  endLaunch(hipErrorAssert, "failed an assertion");
}

[[noreturn]] void trap() { endLaunch(hipErrorLaunchFailure, "trapped"); }

// Stands before each block of the device heap, so that a bad `free` ends the launch and not the process.
struct alignas(16) HeapHeader {
  uintptr_t seal;
  uintptr_t expectedSeal() const { return ~reinterpret_cast<uintptr_t>(this); }
};

void* allocate(uint64_t bytes) {
  if (bytes == 0 || bytes > PTRDIFF_MAX - sizeof(HeapHeader)) return nullptr;
  auto* header = static_cast<HeapHeader*>(malloc(sizeof(HeapHeader) + bytes));
  if (!header) return nullptr;
  header->seal = header->expectedSeal();
  return header + 1;
}

void release(void* address) {
  if (!address) return;
  HeapHeader* header = static_cast<HeapHeader*>(address) - 1;
  if (std::atomic_ref(header->seal).exchange(0) != header->expectedSeal()) {
    endLaunch(hipErrorLaunchFailure, "freed memory that malloc had not given it, or freed it twice");
  }
  free(header);
}

}  // namespace

constinit const abi::Services kServices{
    .barrier = Lockstep::barrier,
    .converge = Lockstep::converge,
    .ballot = Lockstep::ballot,
    .shuffle = Lockstep::shuffle,
    .yield = yield,
    .clock = nanoseconds,
    .wallClock = [] { return nanoseconds() / 10; },  // 100 MHz, as on AMD's GPUs.
    .print = print,
    .allocate = allocate,
    .release = release,
    .isPrivate = [](const void* address) -> uint32_t { return executor().isPrivate(address); },
    .trap = trap,
    .assertFail = assertFail,
    .areSeparate = [](const void* a, const void* b) -> uint32_t { return inSeparateCpuAllocations(a, b); },
    .meet = Lockstep::meet,
    .nest = [](int32_t change) { executor().lockstep().nest(change); },
    .promise = [](const void* address) { executor().lockstep().promise(address); },
    .watch = [](const void* address) { executor().lockstep().watch(address); },
    .hold = [] { executor().lockstep().hold(); },
    .observeWave = profile::observeWave,
    .observeLane = profile::observeLane,
};

}  // namespace rosehip::cpu
