#include "host_hooks.h"

#include <pthread.h>

#include <cstring>

#include "accessor.h"
#include "checked_memory.h"
#include "host/thread_state.h"
#include "host_clocks.h"

namespace rosehip::check {

thread_local constinit Operation* runningHostFunction = nullptr;

namespace {

class HostWatcher final : public Accessor {
 public:
  static HostWatcher& ofThisThread() {
    // By a key, so that the main thread's outlives static destructors, which are checked too.
    static thread_local constinit HostWatcher* watcher = nullptr;
    static const pthread_key_t key = [] {
      pthread_key_t made;
      pthread_key_create(&made, [](void*) { delete std::exchange(watcher, nullptr); });
      return made;
    }();
    if (!watcher) pthread_setspecific(key, watcher = new HostWatcher);
    watcher->catchUp();
    return *watcher;
  }

  void access(uintptr_t address, uint64_t bytes, bool writes, const void* code) {
    Window& window = windows_[(reinterpret_cast<uintptr_t>(code) * 2 + writes) % windows_.size()];
    if (!window.admits(code, address, bytes) || (window.region && bool(window.tag & mark::kWrites) != writes)) {
      window = open(code, tagOf(code, writes), address, bytes);
    }
    if (!window.region) return;
    const auto record = [&] { writes ? write(window, address, bytes) : void(read(window, address, bytes)); };
    if (bytes > sizeof(uint64_t) || isLocking_) return record();
    // It may be a flag. If a kernel's use of it were missed, so would the order that it gives.
    isLocking_ = true;
    {
      const auto lock = lockWordAt(address);
      record();
    }
    isLocking_ = false;
  }

  static Mark tagOf(const void* code, bool writes) {
    return Mark{numberOfHostSite(code)} << mark::kSiteShift | (writes ? mark::kWrites : 0);
  }

 private:
  void catchUp() {
    const uint64_t version = hostViewVersion.load(std::memory_order_acquire);
    const uint64_t hostFunction = runningHostFunction ? runningHostFunction->serial : 0;
    if (version == version_ && hostFunction == hostFunction_) return;
    version_ = version;
    hostFunction_ = hostFunction;
    windows_ = {};
    if (runningHostFunction) return beginSerial(*runningHostFunction);
    if (host_clocks::hasSeveralThreads) currentCall();  // The thread may be opaque, and not have called HIP yet.
    beginSerial(*host_clocks::current());
  }

  uint64_t version_ = 0, hostFunction_ = 0;
  volatile bool isLocking_ = false;  // A signal handler must not wait for its own thread.
  std::array<Window, 61> windows_;
};

bool mayBeInRegion(const void* pointer) {
  const RegionTable* table = regionTable.load(std::memory_order_acquire);
  return table && table->mayHold(reinterpret_cast<uintptr_t>(pointer));
}

// With no tail call, host_threads.cpp can tell that the locks on the way are not the program's.
[[gnu::noinline, clang::disable_tail_calls]] void checkAccess(const void* pointer, uint64_t bytes, bool writes,
                                                              const void* code) {
  if (bytes != 0) HostWatcher::ofThisThread().access(reinterpret_cast<uintptr_t>(pointer), bytes, writes, code);
}

[[gnu::noinline]] void passOnOrder(const void* pointer, bool writes) {
  const bool isInSignalHandler = host::currentThread && host::currentThread->isInRuntime;
  if (!isInSignalHandler && !runningHostFunction) host_clocks::touch(pointer, writes);
}

// It must be inlined, to see its caller's return address.
[[gnu::always_inline]] inline void onAccess(const void* pointer, uint64_t bytes, bool writes) {
  if (mayBeInRegion(pointer)) checkAccess(pointer, bytes, writes, __builtin_return_address(0));
  if (host_clocks::hasSeveralThreads.load(std::memory_order_relaxed)) passOnOrder(pointer, writes);
}

void checkFree(const void* pointer, const void* code) {
  const Region* region = regions().find(reinterpret_cast<uintptr_t>(pointer)).region;
  if (!region || region->kind != Region::Kind::kRegistered) return;
  const Mark at = HostWatcher::ofThisThread().stamp() | HostWatcher::tagOf(code, true);
  const std::vector<Mark> uses = regions().lastUsesOf(*region);
  std::unique_lock lock(orderLock());
  const VectorClock known = host_clocks::known();
  lock.unlock();
  reportUnfinishedUses(*region, uses, at, known);
}

}  // namespace
}  // namespace rosehip::check

using rosehip::check::onAccess;

// The names are those that LLVM's address sanitizer pass makes from our prefix. See src/compiler/check/host-flags.ts.
#pragma GCC visibility push(default)
extern "C" {

#define ROSEHIP_HOOKS_FOR(bytes)                                                                      \
  void __rosehip_host_load##bytes##_noabort(const void* pointer) { onAccess(pointer, bytes, false); } \
  void __rosehip_host_store##bytes##_noabort(const void* pointer) { onAccess(pointer, bytes, true); }

ROSEHIP_HOOKS_FOR(1)
ROSEHIP_HOOKS_FOR(2)
ROSEHIP_HOOKS_FOR(4)
ROSEHIP_HOOKS_FOR(8)
ROSEHIP_HOOKS_FOR(16)

void __rosehip_host_loadN_noabort(const void* pointer, size_t bytes) { onAccess(pointer, bytes, false); }
void __rosehip_host_storeN_noabort(const void* pointer, size_t bytes) { onAccess(pointer, bytes, true); }

void* __rosehip_host_memcpy(void* to, const void* from, size_t bytes) {
  onAccess(from, bytes, false);
  onAccess(to, bytes, true);
  return memcpy(to, from, bytes);
}

void* __rosehip_host_memmove(void* to, const void* from, size_t bytes) {
  onAccess(from, bytes, false);
  onAccess(to, bytes, true);
  return memmove(to, from, bytes);
}

void* __rosehip_host_memset(void* to, int byte, size_t bytes) {
  onAccess(to, bytes, true);
  return memset(to, byte, bytes);
}

int __rosehip_host_memcmp(const void* left, const void* right, size_t bytes) {
  onAccess(left, bytes, false);
  onAccess(right, bytes, false);
  return memcmp(left, right, bytes);
}

void __rosehip_host_free(void* pointer) {
  if (rosehip::check::mayBeInRegion(pointer)) rosehip::check::checkFree(pointer, __builtin_return_address(0));
  free(pointer);
}
}
#pragma GCC visibility pop
