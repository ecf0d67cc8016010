// A thread that looks over the scheduler every millisecond while there is work, and sleeps for good
// when there is none. It polls value waits, wakes units for work that has been left waiting, and
// adds a thread when every unit is stuck in something long, so that each ready queue makes progress.
#pragma once
#include <unordered_map>

#include "job.h"
#include "ready_list.h"

namespace rosehip::cpu {

class Scheduler;

class Monitor {
 public:
  explicit Monitor(Scheduler& scheduler) : scheduler_(scheduler) {}

  // Call it after making work visible.
  void alert() {
    if (isParked_ != 0) unpark();
  }

 private:
  // Counts the looks for which something has stayed the same.
  struct Stall {
    uint64_t state = 0;
    uint32_t looks = 0;
    uint32_t observe(uint64_t now) { return looks = std::exchange(state, now) == now ? looks + 1 : 0; }
  };

  void unpark();
  [[noreturn]] void serve();
  bool hasWork();
  void watchReadyQueues();
  void watchJobs();
  bool isStarved(uint32_t looks) const;
  void addThread(Queue* queue, Job* job);

  Scheduler& scheduler_;
  alignas(kCacheLine) std::atomic<uint32_t> isParked_{1};
  std::atomic<bool> hasThread_{false};
  alignas(kCacheLine) std::atomic<uint32_t> addedThreads_{0};
  std::array<Stall, ReadyList::kPriorities> readyStalls_;
  std::unordered_map<Job*, Stall> jobStalls_;
};

}  // namespace rosehip::cpu
