// Allocations that other processes can open. An export moves the block's pages into a memory file,
// in place, and the other process opens that file through /proc.
#pragma once
#include <mutex>
#include <unordered_map>

#include "../../engine/memory_engine.h"
#include "pages.h"

namespace rosehip::cpu::memory {

class Sharing {
 public:
  IpcToken share(MemoryRange allocation, MemoryRange block);
  // Makes the block private again, if it was shared. Other processes keep the old pages.
  void withdraw(MemoryRange block);

  MemoryRange open(const IpcToken& token);
  void close(uint64_t address);

 private:
  std::mutex mutex_;
  std::unordered_map<uint64_t, File> fileByBlock_;
  std::unordered_map<uint64_t, MemoryRange> openBlockByAddress_;
};

}  // namespace rosehip::cpu::memory
