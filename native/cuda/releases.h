// The driver frees memory only once the whole device is idle. A pool that shrinks as one stream ends must not wait
// for the others, so memory that is released while any stream is busy is freed later.
#pragma once
#include <optional>

#include "../engine/commands.h"
#include "device.h"

namespace rosehip::cuda {

// Each method may change the thread's current context.
class Releases {
 public:
  struct Block {
    Device* device;
    Place place;
    uint64_t address, bytes;
  };

  void add(const Block& block);
  // The address of a waiting block of device memory of this size, which is then the caller's again.
  std::optional<uint64_t> reuse(const Device& device, uint64_t bytes);

  void freeIfIdle();
  // It may wait for the device. False if there was nothing to free.
  bool freeAll();

 private:
  std::mutex mutex_;
  std::vector<Block> blocks_;
  uint64_t bytes_ = 0;
};

}  // namespace rosehip::cuda
