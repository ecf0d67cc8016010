#include "timeline.h"

#include "../system/futex.h"

namespace rosehip::cpu {

bool Timeline::setAlarm(uint64_t target, std::function<void()> alarm) {
  std::lock_guard lock(mutex_);
  const auto entry = alarms_.emplace(target, std::move(alarm));
  noteNextAlarm();  // Before the test, so that either this thread or `advance` sees the other.
  if (!hasReached(target)) return true;
  alarms_.erase(entry);
  noteNextAlarm();
  return false;
}

void Timeline::sleepUntil(uint64_t target) {
  std::atomic<uint32_t> rung{0};
  const auto wake = [word = &rung] {
    *word = 1;
    wakeSleeper(word);
  };
  if (!setAlarm(target, wake)) return;
  while (rung == 0) sleepWhileEqual(rung, 0);
}

void Timeline::ringAlarms() {
  std::unique_lock lock(mutex_);
  while (!alarms_.empty() && hasReached(alarms_.begin()->first)) {
    const auto due = alarms_.extract(alarms_.begin());
    noteNextAlarm();
    lock.unlock();
    due.mapped()();
    lock.lock();
  }
}

void Timeline::noteNextAlarm() { nextAlarm_ = alarms_.empty() ? UINT64_MAX : alarms_.begin()->first; }

}  // namespace rosehip::cpu
