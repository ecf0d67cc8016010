// How much memory there is, and how much is handed out. Linux would grant far more than it has and
// kill the process on touching it, where a GPU reports an error.
#pragma once
#include <atomic>
#include <string>

#include "../../engine/memory_engine.h"

namespace rosehip::cpu::memory {

// The machine's memory, or the control group's limit where that is lower.
uint64_t hostCapacity();
// ROSEHIP_CPU_MEMORY_MB, or else an equal share of the host's.
uint64_t deviceCapacity(int deviceCount);

class Budget {
 public:
  Budget(std::string owner, uint64_t totalBytes) : owner_(std::move(owner)), totalBytes_(totalBytes) {}

  MemoryUsage usage() const { return {totalBytes_ - usedBytes_.load(), totalBytes_}; }
  // Calls `acquire` if the bytes fit, and counts them unless it throws.
  auto spend(uint64_t bytes, auto acquire) {
    charge(bytes);
    try {
      return acquire();
    } catch (...) {
      refund(bytes);
      throw;
    }
  }
  void refund(uint64_t bytes);

 private:
  void charge(uint64_t bytes);

  const std::string owner_;
  const uint64_t totalBytes_;
  std::atomic<uint64_t> usedBytes_ = 0;
};

}  // namespace rosehip::cpu::memory
