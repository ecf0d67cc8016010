#include "kernel_hooks.h"

#include "block_watcher.h"
#include "cpu/kernel/executor.h"
#include "cpu/kernel/services.h"
#include "device_heap.h"
#include "findings.h"

namespace rosehip::check {
namespace {

using cpu::kServices;

std::atomic<bool> areAllWritesSeen{true};

[[gnu::noinline]] void reportUndefined(const Window& window, const abi::Site& site, uintptr_t address, uint64_t bytes) {
  if (!window.mayBeUndefined || (site.flags & abi::kMayBePadding)) return;
  const auto* word = reinterpret_cast<const uint32_t*>(address - address % kWordBytes);
  if (window.region->isPoisoned && *word != kPoison) return;
  if (!window.isShared && !areAllWritesSeen) return;
  BlockWatcher::running().reportAccess("uninitialised", window.tag, window.region, address, bytes);
}

[[gnu::noinline]] void reportMisaligned(const Window& window, const abi::Site& site, uintptr_t address) {
  BlockWatcher::running().reportAccess("misaligned", window.tag, window.region, address, site.alignment);
}

// Calls visit(watcher, window, address) if the access is one to record.
template <class Visit>
[[gnu::always_inline]] inline void onAccess(const void* pointer, abi::Site& site, uint64_t bytes, Visit visit) {
  BlockWatcher& watcher = BlockWatcher::running();
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  const Window* window = watcher.windowFor(site, address, bytes);
  if (!window) return;
  if (address & (site.alignment - 1)) [[unlikely]]
    reportMisaligned(*window, site, address);
  visit(watcher, *window, address);
}

[[gnu::noinline]] void readAny(const void* pointer, abi::Site* site, uint64_t bytes) {
  onAccess(pointer, *site, bytes, [&](BlockWatcher& watcher, const Window& window, uintptr_t address) {
    if (!watcher.read(window, address, bytes)) reportUndefined(window, *site, address, bytes);
  });
}

[[gnu::noinline]] void writeAny(const void* pointer, abi::Site* site, uint64_t bytes, std::optional<uint64_t> value) {
  onAccess(pointer, *site, bytes, [&](BlockWatcher& watcher, const Window& window, uintptr_t address) {
    watcher.write(window, address, bytes, value);
  });
}

// Nearly every access is of one whole word, in the region where its site went last time.
[[gnu::always_inline]] inline const Window* windowForWord(BlockWatcher& watcher, abi::Site& site, uintptr_t address) {
  const Window& window = watcher.lastWindowOf(site);
  const bool isOneWord =
      site.bytes == kWordBytes && (address & (std::max<uint32_t>(site.alignment, kWordBytes) - 1)) == 0;
  return isOneWord && window.admits(&site, address, kWordBytes) && window.region ? &window : nullptr;
}

void read(const void* pointer, abi::Site* site) {
  BlockWatcher& watcher = BlockWatcher::running();
  if (const Window* window = windowForWord(watcher, *site, uintptr_t(pointer))) [[likely]] {
    Cell& cell = window->cellAt(uintptr_t(pointer));
    if (window->isShared ? watcher.tryToRead<true>(*window, cell) : watcher.tryToRead<false>(*window, cell)) return;
  }
  readAny(pointer, site, site->bytes);
}

void write(const void* pointer, abi::Site* site, uint64_t value) {
  BlockWatcher& watcher = BlockWatcher::running();
  if (const Window* window = windowForWord(watcher, *site, uintptr_t(pointer))) [[likely]] {
    Cell& cell = window->cellAt(uintptr_t(pointer));
    if (window->isShared ? watcher.tryToWrite<true>(*window, cell) : watcher.tryToWrite<false>(*window, cell)) return;
  }
  writeAny(pointer, site, site->bytes, value);
}

void range(const void* pointer, abi::Site* site, uint64_t bytes) {
  if (bytes != 0) site->flags& abi::kWrites ? writeAny(pointer, site, bytes, {}) : readAny(pointer, site, bytes);
}

void atomic(const void* pointer, abi::Site* site) {
  onAccess(pointer, *site, site->bytes, [&](BlockWatcher& watcher, const Window& window, uintptr_t address) {
    const bool isDefined = watcher.atomic(window, address, site->bytes);
    if (!isDefined && (site->flags & abi::kReads)) reportUndefined(window, *site, address, site->bytes);
    if (site->flags & abi::kWrites) watcher.releaseTo(pointer);
  });
}

void outside(abi::Site* site, int64_t offset, uint64_t variableBytes, abi::Space space) {
  static constexpr const char* kKinds[] = {"variable", "shared", "private"};
  const Mark access = BlockWatcher::running().stamp() | BlockWatcher::tagOf(*site);
  report({"outOfBounds", placeOf(access)}, [&] {
    const Json region = Json::object().set("kind", kKinds[int(space)]).set("bytes", variableBytes);
    Json json = Json::object().set("access", describeAccess(access)).set("bytes", site->bytes);
    return json.set("region", region).set("offset", offset);
  });
}

// Other threads run during `wait`.
template <class Wait>
auto comingBack(Wait wait) {
  BlockWatcher& watcher = BlockWatcher::running();
  const uint32_t thread = watcher.thread();
  const auto result = wait();
  watcher.switchTo(thread);
  return result;
}

uint32_t barrier(uint32_t predicate) {
  BlockWatcher& watcher = BlockWatcher::running();
  const uint64_t entered = watcher.enterBarrier();
  const uint32_t votes = comingBack([&] { return kServices.barrier(predicate); });
  watcher.leaveBarrier(entered);
  return votes;
}

template <auto kService, class... Arguments>
auto meet(Arguments... arguments) {
  BlockWatcher& watcher = BlockWatcher::running();
  const BlockWatcher::Arrival arrival = std::exchange(watcher.nextArrival, {});
  const auto result = comingBack([&] { return (kServices.*kService)(arguments...); });
  watcher.leaveMeeting(arrival, cpu::Executor::running()->lockstep().lanesTogether());
  return result;
}

void yield() {
  comingBack([] {
    kServices.yield();
    return true;
  });
}

}  // namespace

constinit const abi::Hooks kHooks{
    .read = read,
    .write = write,
    .range = range,
    .atomic = atomic,
    .observed = [](const void* address) { BlockWatcher::running().acquireFrom(address); },
    .fence = [](uint32_t isDeviceWide) { BlockWatcher::running().fence(isDeviceWide); },
    .arrive = [](abi::Site* site, uint64_t lanes) { BlockWatcher::running().nextArrival = {site, lanes}; },
    .outside = outside,
};

cpu::abi::Services watchedServices() {
  using cpu::abi::Services;
  Services services = kServices;
  services.barrier = barrier;
  services.converge = meet<&Services::converge, uint32_t>;
  services.ballot = meet<&Services::ballot, uint32_t, uint32_t>;
  services.shuffle = meet<&Services::shuffle, uint32_t, uint32_t, uint32_t>;
  services.yield = yield;
  services.allocate = [](uint64_t bytes) { return allocateInKernel(bytes, BlockWatcher::running().stamp()); };
  services.release = [](void* address) { freeInKernel(address, BlockWatcher::running()); };
  return services;
}

void noteUnseenWrites() { areAllWritesSeen = false; }

}  // namespace rosehip::check
