// The compute units. Each has a worker thread, started when first needed. While a worker sleeps,
// a host thread that waits may borrow its unit, so that there are never more busy threads than cores.
#pragma once
#include <memory>

#include "../system/spin.h"
#include "unit_mask.h"

namespace rosehip::cpu {

class Runner;
class Scheduler;

// How long a thread with nothing to do looks for more before it sleeps. A wake-up costs about as much.
constexpr uint64_t kIdlePatience = 60 * kMicrosecond;

class Units {
 public:
  Units(Scheduler& scheduler, uint32_t count);
  ~Units();

  uint32_t count() const { return count_; }

  // For a job, which every unit that is looking for work hears of. Wakes up to `most` units, until `wanted` are
  // looking.
  void wake(const UnitMask& mask, uint32_t wanted, uint32_t most = UINT32_MAX);
  // For a ready queue. Only one unit is told, since all of them would only fight over it.
  void summonOne(const UnitMask& mask);

  // Gives the runner of a sleeping unit, or null.
  Runner* borrow(const UnitMask& mask);
  void giveBack(Runner& runner);

  // A host thread that runs needs a core, and will probably soon wait and help. Unit 0 is left to it.
  void noteHostActive() {
    if (hostActivity_.load(std::memory_order_relaxed) != kFresh) hostActivity_.store(kFresh, std::memory_order_relaxed);
  }
  void noteHostAway() { hostActivity_ = 0; }
  void ageHostActivity();
  bool hasCoreBesideHost(uint32_t unit) const { return unit != kAnyUnit && !isLeftToHost(unit) && count_ > 1; }

 private:
  static constexpr uint32_t kFresh = 2;
  enum State : uint32_t { kAsleep, kAwake, kBorrowed };
  struct Unit;

  bool isLeftToHost(uint32_t unit) const { return unit == 0 && hostActivity_.load(std::memory_order_relaxed) != 0; }
  bool tryToWake(Unit& unit);
  bool lookForWork(Unit& unit, uint32_t seenNews, uint32_t seenQueues);
  [[noreturn]] void serve(Unit& unit);

  Scheduler& scheduler_;
  const uint32_t count_;
  std::vector<std::unique_ptr<Unit>> units_;
  std::atomic<uint32_t> hostActivity_{0};
};

}  // namespace rosehip::cpu
