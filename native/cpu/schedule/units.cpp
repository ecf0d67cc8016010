#include "units.h"

#include "../system/futex.h"
#include "../system/threads.h"
#include "runner.h"
#include "scheduler.h"

namespace rosehip::cpu {

// Each part has its own cache line, since other threads read `state` at every launch.
struct Units::Unit {
  Unit(Scheduler& scheduler, uint32_t index) : runner(scheduler, index) {}

  alignas(kCacheLine) std::atomic<uint32_t> state{kAsleep};
  std::atomic<bool> hasThread{false};
  alignas(kCacheLine) std::atomic<bool> isLooking{false};
  alignas(kCacheLine) Runner runner;
};

Units::Units(Scheduler& scheduler, uint32_t count) : scheduler_(scheduler), count_(count) {
  for (uint32_t index = 0; index < count; index++) units_.push_back(std::make_unique<Unit>(scheduler, index));
}

Units::~Units() = default;

void Units::wake(const UnitMask& mask, uint32_t wanted) {
  const std::span<const uint32_t> members = mask.units();
  const bool hasChoice = members.size() > 1 || count_ == 1;
  const auto canWake = [&](uint32_t unit) {
    return units_[unit]->state == kAsleep && !(hasChoice && isLeftToHost(unit));
  };
  if (std::ranges::none_of(members, canWake)) return;

  if (wanted < members.size()) {
    for (uint32_t unit : members) {
      if (units_[unit]->isLooking && --wanted == 0) return;
    }
  }
  for (uint32_t unit : members) {
    if (canWake(unit) && tryToWake(*units_[unit]) && --wanted == 0) return;
  }
}

bool Units::tryToWake(Unit& unit) {
  uint32_t expected = kAsleep;
  if (!unit.state.compare_exchange_strong(expected, kAwake)) return false;
  unit.isLooking = true;
  if (unit.hasThread.exchange(true)) {
    wakeSleeper(&unit.state);
  } else if (!startThread("rosehip-unit", [this, &unit] { serve(unit); })) {
    unit.hasThread = unit.isLooking = false;
    unit.state = kAsleep;
    return false;
  }
  return true;
}

Runner* Units::borrow(const UnitMask& mask) {
  for (uint32_t index : mask.units()) {
    Unit& unit = *units_[index];
    uint32_t expected = kAsleep;
    if (unit.state == kAsleep && unit.state.compare_exchange_strong(expected, kBorrowed)) return &unit.runner;
  }
  return nullptr;
}

void Units::giveBack(Runner& runner) { units_[runner.unit()]->state = kAsleep; }

void Units::ageHostActivity() {
  uint32_t activity = hostActivity_;
  if (activity != 0) hostActivity_.compare_exchange_strong(activity, activity - 1);
}

void Units::serve(Unit& unit) {
  const uint32_t index = unit.runner.unit();
  for (;;) {
    unit.isLooking.store(false, std::memory_order_relaxed);
    uint32_t seen;
    do seen = scheduler_.news();
    while (unit.runner.step());

    const auto hasNews = [&] { return scheduler_.news() != seen; };
    if (!isLeftToHost(index)) {
      unit.isLooking.store(true, std::memory_order_relaxed);
      if (spinUntil(kIdlePatience, [&] { return hasNews() || isLeftToHost(index); }) && hasNews()) continue;
    }

    // Whoever brings news looks at these two afterwards, so one of us sees the other.
    unit.isLooking = false;
    unit.state = kAsleep;
    uint32_t state = kAsleep;
    if (hasNews() && unit.state.compare_exchange_strong(state, kAwake)) continue;
    while ((state = unit.state) != kAwake) sleepWhileEqual(unit.state, state);
  }
}

}  // namespace rosehip::cpu
