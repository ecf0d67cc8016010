// Tells a polling thread whether another one is on its core. Linux may put them together on a busy
// machine, and each then waits for the other to give way.
#pragma once
#include <sched.h>

#include <atomic>
#include <cstdint>

namespace rosehip::cpu {

class CoreShare {
 public:
  CoreShare() = default;
  CoreShare(const CoreShare&) = delete;
  ~CoreShare() { leave(); }

  // Counts the caller on the core that it now runs on, until `leave`.
  bool isCrowded() {
    std::atomic<uint32_t>* const here = &pollers_[static_cast<uint32_t>(sched_getcpu()) % CPU_SETSIZE];
    if (here != countedAt_) {
      leave();
      countedAt_ = here;
      ++*here;
    }
    return *here > 1;
  }

  void leave() {
    if (countedAt_) --*countedAt_;
    countedAt_ = nullptr;
  }

 private:
  static inline constinit std::atomic<uint32_t> pollers_[CPU_SETSIZE]{};
  std::atomic<uint32_t>* countedAt_ = nullptr;
};

}  // namespace rosehip::cpu
