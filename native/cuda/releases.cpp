#include "releases.h"

#include <algorithm>

#include "stream.h"

namespace rosehip::cuda {

namespace {

// Past either, a release does wait.
constexpr uint64_t kMostBytes = uint64_t{2} << 30;
constexpr size_t kMostBlocks = 4096;

}  // namespace

void Releases::add(const Block& block) {
  std::unique_lock lock(mutex_);
  blocks_.push_back(block);
  bytes_ += block.bytes;
  const bool isFull = bytes_ > kMostBytes || blocks_.size() > kMostBlocks;
  lock.unlock();
  if (isFull || !Stream::isAnyBusy()) freeAll();
}

std::optional<uint64_t> Releases::reuse(const Device& device, uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find_if(blocks_, [&](const Block& block) {
    return block.device == &device && block.place == Place::kDevice && block.bytes == bytes;
  });
  if (found == blocks_.end()) return std::nullopt;
  const uint64_t address = found->address;
  bytes_ -= bytes;
  blocks_.erase(found);
  return address;
}

void Releases::freeIfIdle() {
  if (const std::lock_guard lock(mutex_); blocks_.empty()) return;
  if (!Stream::isAnyBusy()) freeAll();
}

// Freeing fails only after a fault, which ends the device's use anyway.
bool Releases::freeAll() {
  std::vector<Block> blocks;
  {
    const std::lock_guard lock(mutex_);
    blocks.swap(blocks_);
    bytes_ = 0;
  }
  for (const Block& block : blocks) {
    block.device->makeCurrent();
    (block.place == Place::kPinned ? driver().releasePinned : driver().release).attempt(block.address);
  }
  return !blocks.empty();
}

}  // namespace rosehip::cuda
