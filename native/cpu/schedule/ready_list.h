// Queues that have a command to run and no thread to run it: first come, first served within a priority.
#pragma once
#include <array>

#include "../queue/queue.h"

namespace rosehip::cpu {

class alignas(kCacheLine) ReadyList {
 public:
  static constexpr int kPriorities = 3;

  bool isEmpty() const { return size_ == 0; }
  void add(Queue& queue);
  uint32_t additions() const { return additions_; }

  // Whoever takes a queue holds it.
  Queue* takeFor(uint32_t unit);
  bool take(Queue& queue);

  // Names the wait of the queue that is first at a level, or is zero if there is none.
  struct Head {
    uint64_t ticket;
    const UnitMask* mask;
  };
  Head head(int level);
  Queue* takeHead(int level, uint64_t ticket);

 private:
  struct Level {
    Queue *first, *last;
    uint64_t ticket;  // Rises whenever another queue comes first.
  };

  Level& levelOf(const Queue& queue) { return levels_[queue.priority + 1]; }
  Queue* remove(Queue& queue);

  SpinLock lock_;
  std::atomic<uint32_t> size_{0}, additions_{0};
  std::array<Level, kPriorities> levels_{};
};

}  // namespace rosehip::cpu
