// Allocations, each in a block of whole pages of its own, so that one can be shared without its neighbours.
#pragma once
#include <map>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>
#include <vector>

#include "../../engine/memory_engine.h"

namespace rosehip::cpu::memory {

class Heap {
 public:
  // Freed blocks keep their pages up to `idleLimit` bytes in all, since faulting them in again is slow.
  explicit Heap(uint64_t idleLimit) : idleLimit_(idleLimit) {}

  uint64_t allocate(uint64_t bytes, bool pageAligned);
  void release(uint64_t address, uint64_t bytes);
  // The pages that hold an allocation and its slack.
  static MemoryRange blockOf(uint64_t address, uint64_t bytes);
  // Whether one address lies in a live block and the other outside it.
  bool areSeparate(uint64_t first, uint64_t second);

 private:
  struct FreeList {
    std::vector<uint64_t> resident, emptied;
  };

  uint64_t takeBlock(uint64_t blockBytes);
  uint64_t carve(uint64_t blockBytes);
  void returnIdlePages();
  uint64_t liveBlockAt(uint64_t address) const;  // Zero for none.

  const uint64_t idleLimit_;
  std::shared_mutex mutex_;
  std::map<uint64_t, uint64_t> liveStartByEnd_;
  std::unordered_map<uint64_t, FreeList> freeBySize_;
  uint64_t idleBytes_ = 0;
  uint64_t allocationCount_ = 0;
  MemoryRange smallPageChunk_{}, hugePageChunk_{};  // What is left to carve.
};

}  // namespace rosehip::cpu::memory
