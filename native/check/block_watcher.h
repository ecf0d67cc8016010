// Follows the blocks that one executor runs: which thread is running, and what orders their accesses.
#pragma once
#include "accessor.h"
#include "cpu/kernel_abi.h"
#include "publications.h"

namespace rosehip::check {

// While it watches, it is the context's table of services, and that is how hooks find it.
class BlockWatcher final : public cpu::abi::Services, public Accessor {
 public:
  explicit BlockWatcher(const cpu::abi::Services& services) : Services(services) { lastMeeting_ = meetings_.data(); }

  static BlockWatcher& running() {
    const cpu::abi::Context* context;
    asm("mov %%gs:0, %0" : "=r"(context));
    return *static_cast<BlockWatcher*>(const_cast<cpu::abi::Services*>(context->services));
  }

  void attach(Operation& operation, const cpu::abi::Context& context, uint32_t waveSize);
  void beginBlock(uint64_t block);
  uint32_t thread() const { return mark::threadOf(stamp_); }
  void switchTo(uint32_t thread) { stamp_ = tick_ << mark::kTickShift | Mark{thread} << mark::kThreadShift; }
  void endThread() { lastToEnd_ = thread(); }

  Window& lastWindowOf(const abi::Site& site) {
    return windows_[reinterpret_cast<uintptr_t>(&site) / 16 % windows_.size()];
  }
  // The window for an access, or null if there is nothing to record.
  [[gnu::always_inline]] const Window* windowFor(abi::Site& site, uintptr_t address, uint64_t bytes) {
    Window& window = lastWindowOf(site);
    if (!window.admits(&site, address, bytes)) [[unlikely]]
      reopen(window, site, address, bytes);
    return window.region ? &window : nullptr;
  }
  static Mark tagOf(abi::Site& site);

  // What the next barrier or warp operation is. The thread does not switch before it gets there.
  struct Arrival {
    abi::Site* site;
    uint64_t lanes;
  };
  Arrival nextArrival{};

  // Gives what `leaveBarrier` needs.
  uint64_t enterBarrier();
  void leaveBarrier(uint64_t entered);
  void leaveMeeting(Arrival arrival, uint64_t presentLanes);

  void fence(bool isDeviceWide);
  void releaseTo(const void* address);
  void acquireFrom(const void* address);

 private:
  struct ThreadOrder {
    Tick lastFence, lastDeviceFence, lastPublished;
    uint64_t acquired, published;  // Times.
  };

  void reopen(Window& window, abi::Site& site, uintptr_t address, uint64_t bytes);
  Tick nextTick();
  bool isPublished(Mark earlier, Relation relation) override;
  uint64_t acquiredTime() const { return std::max(acquiredByBlock_, orders_[thread()].acquired); }

  std::array<Window, 256> windows_;
  std::unique_ptr<Region> shared_;
  const std::byte* arguments_ = nullptr;
  uint32_t threadCount_ = 0;

  uint64_t block_ = 0;
  Tick tick_ = 0, tickLimit_ = 0;

  uint64_t barriersPassed_ = 0;
  uint32_t waiting_ = 0, lastToEnd_ = 0;
  Mark firstWaiter_ = 0;
  abi::Site* barrierSite_ = nullptr;

  std::array<Tick, kMostThreads> meetings_{};
  std::array<ThreadOrder, kMostThreads> orders_{};
  bool hasOrders_ = false, hasFencedSinceBarrier_ = false;
  Tick fencedByBlock_ = 0;
  uint64_t acquiredByBlock_ = 0, acquiredByAny_ = 0;
  Publication lastCovering_{};
  uint32_t lastCoveringOwner_ = 0;
};

}  // namespace rosehip::check
