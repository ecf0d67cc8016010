// A rising count of finished commands. Fences, drains and waits between queues are all positions on one.
#pragma once
#include <atomic>
#include <functional>
#include <map>
#include <mutex>

namespace rosehip::cpu {

class Timeline {
 public:
  uint64_t position() const { return position_.load(); }
  bool hasReached(uint64_t target) const { return position() >= target; }

  // Only the queue's holder calls this.
  void advance() {
    if (++position_ >= nextAlarm_.load()) ringAlarms();
  }

  // Has the thread that reaches `target` call `alarm`. False, with no call, if it is reached already.
  bool setAlarm(uint64_t target, std::function<void()> alarm);
  void sleepUntil(uint64_t target);

 private:
  void ringAlarms();
  void noteNextAlarm();

  std::atomic<uint64_t> position_{0};
  std::atomic<uint64_t> nextAlarm_{UINT64_MAX};
  std::mutex mutex_;
  std::multimap<uint64_t, std::function<void()>> alarms_;
};

}  // namespace rosehip::cpu
