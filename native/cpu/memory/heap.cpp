#include "heap.h"

#include <sys/mman.h>

#include <algorithm>
#include <bit>

#include "pages.h"

namespace rosehip::cpu::memory {
namespace {

constexpr uint64_t kAlignment = 256;
constexpr uint64_t kChunkBytes = 32 << 20;
constexpr uint64_t kHugePagesFrom = 64 << 10;
constexpr uint64_t kOwnMappingFrom = kHugePageBytes;
constexpr int kReadWrite = PROT_READ | PROT_WRITE;

// An allocation starts at a varying offset in its block. Equal arrays that all began on a page would
// fight for the same cache sets, and a load from one would seem to depend on a store to another.
// The slack after it makes a small overrun as harmless as a GPU's large pages do.
struct Layout {
  uint64_t blockAlignment, offsetRange, slack;
};

constexpr Layout layoutFor(uint64_t bytes) {
  if (bytes <= 2048) return {kPageBytes, 1024, 1024};
  if (bytes < kOwnMappingFrom / 2) return {kPageBytes, kPageBytes, kPageBytes};
  return {kHugePageBytes, 128 << 10, 64 << 10};  // Within a huge page, the offset picks the L2 set too.
}

// Eight sizes to each doubling let a freed block serve requests that are nearly the same.
uint64_t blockBytesFor(uint64_t bytes) {
  const Layout layout = layoutFor(bytes);
  uint64_t least = bytes + layout.offsetRange + layout.slack;
  if (layout.blockAlignment == kHugePageBytes) least = std::max(least, kOwnMappingFrom);
  return roundUp(least, std::max(kPageBytes, std::bit_floor(least) / 8));
}

// Successive offsets are far apart both within a page and within the range. None is zero, which
// leaves a little slack in front.
uint64_t offsetFor(uint64_t ordinal, uint64_t range) {
  constexpr uint64_t kStep = 5 * kPageBytes + 5 * kAlignment;
  return std::max(ordinal * kStep % range, kAlignment);
}

uint64_t mapHugePages(uint64_t bytes) {
  const uint64_t address = mapPages(bytes, kHugePageBytes, kReadWrite);
  madvise(pointerTo(address), bytes, MADV_HUGEPAGE);  // Only a hint: the system may have none.
  return address;
}

}  // namespace

MemoryRange Heap::blockOf(uint64_t address, uint64_t bytes) {
  return {roundDown(address, layoutFor(bytes).blockAlignment), blockBytesFor(bytes)};
}

uint64_t Heap::allocate(uint64_t bytes, bool pageAligned) {
  std::lock_guard lock(mutex_);
  const uint64_t offset = offsetFor(++allocationCount_, layoutFor(bytes).offsetRange);
  const uint64_t blockBytes = blockBytesFor(bytes);
  const uint64_t start = takeBlock(blockBytes);
  liveStartByEnd_.emplace(start + blockBytes, start);
  return start + (pageAligned ? roundDown(offset, kPageBytes) : offset);
}

void Heap::release(uint64_t address, uint64_t bytes) {
  const MemoryRange block = blockOf(address, bytes);
  std::unique_lock lock(mutex_);
  liveStartByEnd_.erase(block.address + block.bytes);
  if (block.bytes > idleLimit_ && block.bytes >= kOwnMappingFrom) {
    lock.unlock();
    munmap(pointerTo(block.address), block.bytes);
    return;
  }
  if (idleBytes_ + block.bytes > idleLimit_) returnIdlePages();
  freeBySize_[block.bytes].resident.push_back(block.address);
  idleBytes_ += block.bytes;
}

bool Heap::areSeparate(uint64_t first, uint64_t second) {
  std::shared_lock lock(mutex_);
  return liveBlockAt(first) != liveBlockAt(second);
}

uint64_t Heap::liveBlockAt(uint64_t address) const {
  const auto block = liveStartByEnd_.upper_bound(address);
  return block != liveStartByEnd_.end() && block->second <= address ? block->second : 0;
}

uint64_t Heap::takeBlock(uint64_t blockBytes) {
  FreeList& list = freeBySize_[blockBytes];
  if (!list.resident.empty()) idleBytes_ -= blockBytes;
  std::vector<uint64_t>& blocks = list.resident.empty() ? list.emptied : list.resident;
  if (blocks.empty()) return blockBytes >= kOwnMappingFrom ? mapHugePages(blockBytes) : carve(blockBytes);
  const uint64_t address = blocks.back();
  blocks.pop_back();
  return address;
}

// Small blocks share mappings, since a process may have only some 65,000.
uint64_t Heap::carve(uint64_t blockBytes) {
  const bool huge = blockBytes >= kHugePagesFrom;
  MemoryRange& chunk = huge ? hugePageChunk_ : smallPageChunk_;
  if (chunk.bytes < blockBytes) {
    chunk = {huge ? mapHugePages(kChunkBytes) : mapPages(kChunkBytes, kPageBytes, kReadWrite), kChunkBytes};
  }
  const uint64_t address = chunk.address;
  chunk = {address + blockBytes, chunk.bytes - blockBytes};
  return address;
}

void Heap::returnIdlePages() {
  for (auto& [blockBytes, list] : freeBySize_) {
    for (uint64_t address : list.resident) {
      if (blockBytes >= kOwnMappingFrom) {
        munmap(pointerTo(address), blockBytes);
      } else {
        madvise(pointerTo(address), blockBytes, MADV_DONTNEED);
        list.emptied.push_back(address);
      }
    }
    list.resident.clear();
  }
  idleBytes_ = 0;
}

}  // namespace rosehip::cpu::memory
