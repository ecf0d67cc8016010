// Freed memory is held back for a while, so that a late use of it still finds it freed.
#pragma once
#include <deque>
#include <functional>
#include <mutex>

namespace rosehip::check {

class Quarantine {
 public:
  explicit Quarantine(uint64_t mostBytes) : mostBytes_(mostBytes) {}

  // `release` really frees the memory.
  void add(uint64_t bytes, std::function<void()> release) {
    std::lock_guard lock(mutex_);
    shrinkTo(mostBytes_);
    held_.push_back({bytes + kOverheadBytes, std::move(release)});
    bytes_ += held_.back().bytes;
  }

  // False if it held nothing.
  bool releaseAll() {
    std::lock_guard lock(mutex_);
    const bool heldAny = !held_.empty();
    shrinkTo(0);
    return heldAny;
  }

 private:
  static constexpr uint64_t kOverheadBytes = 512;

  struct Held {
    uint64_t bytes;
    std::function<void()> release;
  };

  void shrinkTo(uint64_t bytes) {
    for (; bytes_ > bytes; held_.pop_front()) {
      held_.front().release();
      bytes_ -= held_.front().bytes;
    }
  }

  const uint64_t mostBytes_;
  std::mutex mutex_;
  std::deque<Held> held_;
  uint64_t bytes_ = 0;
};

}  // namespace rosehip::check
