// A launch or a transfer that several threads share, with no lock.
//
// Its items (blocks or bytes) are grouped in grains, and each compute unit gets a range of grains:
// the same one for the same grid, so it finds its data in its own cache. A unit claims chunks from
// the front of its range, then from the back of the others'.
//
// Jobs are reused and never freed, so any thread may look at one at any time. It may rely on the
// plan only while it has claimed grains that it has not reported.
#pragma once
#include <memory>

#include "../queue/queue.h"
#include "cost.h"

namespace rosehip::cpu {

struct Plan {
  const Command* command;
  uint64_t items;
  uint64_t grain;  // How many items are best run at once.
  Cost* cost;
  float costPerItem;  // How many of the things that `cost` measures make an item.
  bool isOrdered;     // Grains start one at a time and in order, since one may wait for another.
  bool isCooperative;
};

struct Claim {
  uint32_t first = 0, grains = 0;
};

class Job {
 public:
  explicit Job(uint32_t unitCount) : unitCount_(unitCount), ranges_(new Range[unitCount]) {}

  bool tryToReserve() { return !isReserved_.load(std::memory_order_relaxed) && !isReserved_.exchange(true); }
  // Gives false if the work looks too small to tell other threads about.
  bool open(Queue& queue, const Plan& plan);
  // A small job starts with a sample, so that a wrong guess shows while there is work left to share.
  static constexpr uint32_t kSampleDivisor = 8;
  void treatAsLarge() { isSmall_.store(false, std::memory_order_relaxed); }
  // True if these grains were the last. The job is then free again, and the caller holds the queue.
  bool report(uint32_t grains, uint64_t spentTicks);

  // `only`, unless null, is the one queue that the caller works for, until `stop` on its timeline.
  struct Claimant {
    uint32_t unit;
    const Queue* only;
    uint64_t stop;
  };
  Claim claimOwn(const Claimant& claimant);
  Claim steal(const Claimant& claimant);

  const Plan& plan() const { return plan_; }
  uint32_t grains() const { return grains_; }
  Queue& queue() const { return *queue_.load(std::memory_order_relaxed); }

  // These may be out of date, and are safe to call at any time.
  bool isOpen() const { return isReserved_; }
  const UnitMask* mask() const { return mask_.load(std::memory_order_relaxed); }
  int priority() const { return priority_.load(std::memory_order_relaxed); }
  uint32_t generation() const { return generation_.load(std::memory_order_relaxed); }
  uint32_t unclaimed() const;
  uint32_t unreported() const { return tally_.load(std::memory_order_relaxed) & kMostGrains; }

  std::atomic<Job*> next{nullptr};  // The board's.

 private:
  static constexpr uint32_t kGrainBits = 24, kMostGrains = (1 << kGrainBits) - 1;

  // The generation makes a claim fail if the job was reused after the claimant checked its mask and queue.
  struct Span {
    uint64_t begin : kGrainBits, end : kGrainBits, generation : 64 - 2 * kGrainBits;
  };
  struct alignas(kCacheLine) Range {
    std::atomic<Span> span{};
  };

  Claim claimFrom(Range& range, const Claimant& claimant, bool isOwner);
  uint32_t chunkFor(Span span) const;

  const uint32_t unitCount_;
  const std::unique_ptr<Range[]> ranges_;
  std::atomic<bool> isReserved_{false};
  std::atomic<uint8_t> priority_{0};
  std::atomic<bool> hasOneRange_{false}, isSmall_{false};
  std::atomic<uint32_t> generation_{0}, smallestChunk_{1}, largestChunk_{1};
  std::atomic<Queue*> queue_{nullptr};
  std::atomic<const UnitMask*> mask_{nullptr};
  uint32_t grains_ = 0;
  Plan plan_{};

  // The grains not yet reported and, above them, the ticks spent: one atomic addition updates both.
  alignas(kCacheLine) std::atomic<uint64_t> tally_{0};
};

// Every job that was ever needed at once, in a list that only grows.
class JobBoard {
 public:
  explicit JobBoard(uint32_t unitCount) : unitCount_(unitCount), first_(unitCount) {}

  Job& reserve();
  Job* first() { return &first_; }
  uint32_t openJobs();

 private:
  const uint32_t unitCount_;
  alignas(kCacheLine) Job first_;
};

// Below this, telling other threads costs more than their help saves.
constexpr uint64_t kWorthSharing = 3 * kMicrosecond / 2;

}  // namespace rosehip::cpu
