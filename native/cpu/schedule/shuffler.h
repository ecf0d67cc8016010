// ROSEHIP_SHUFFLE: a hostile but legal order. A queue's work is held back until something waits, and
// queues are then let go one at a time, mostly the latest first. Blocks run in a scrambled order.
#pragma once
#include <optional>

#include "../kernel/executor.h"
#include "../queue/queue.h"

namespace rosehip::cpu {

class Scheduler;

// Throws an EngineError if the variable is set but is not a number.
std::optional<uint64_t> shuffleSeed();

class Shuffler {
 public:
  Shuffler(Scheduler& scheduler, uint64_t seed) : scheduler_(scheduler), seed_(seed), state_(seed) {}

  // Takes over a queue that the caller holds.
  void holdBack(Queue& queue);
  void letGo(const Queue& queue);
  // For a host thread: lets queues go until it comes to the one that it waits for.
  void beforeWait(const Queue& awaited);
  // For the monitor, so that work that nothing waits for still runs.
  void letGoOverdue();
  bool isEmpty();

  // The same for every chunk of the launch that `queue` is at.
  BlockOrder orderOf(const Queue& queue, uint64_t blocks) const;

 private:
  Queue* takeAny();

  Scheduler& scheduler_;
  const uint64_t seed_;
  std::mutex mutex_;
  uint64_t state_;
  std::vector<Queue*> held_;  // Oldest first.
  uint64_t lastRelease_ = 0;
};

}  // namespace rosehip::cpu
