#include "job.h"

#include <bit>

namespace rosehip::cpu {
namespace {

constexpr auto kRelaxed = std::memory_order_relaxed;

// A chunk is long enough to repay its claim, and short enough that other queues soon get their turn.
constexpr float kShortestChunk = 2 * kMicrosecond, kLongestChunk = 500 * kMicrosecond;

constexpr uint64_t kCostOfJoining = kMicrosecond / 2;
constexpr uint64_t kWidestVector = 128;  // In lanes.

uint64_t divideUp(uint64_t dividend, uint64_t divisor) { return (dividend + divisor - 1) / divisor; }

}  // namespace

bool Job::open(Queue& queue, const Plan& plan) {
  const std::span<const uint32_t> units = queue.mask->units();
  plan_ = plan;
  // Each unit gets four grains or more if there are that many items, so that shares come out even. Blocks of one
  // thread run best as the lanes of a vector, so they stay together, in powers of two.
  const uint64_t perUnit = plan.items / units.size();
  const uint64_t evenGrain =
      plan.costPerItem == 1 ? std::bit_floor(std::max(perUnit / 4, std::min(perUnit, kWidestVector))) : perUnit / 4;
  plan_.grain = std::max(std::min(plan.grain, evenGrain), divideUp(plan.items, kMostGrains));
  const uint32_t grains = grains_ = divideUp(plan.items, plan_.grain);

  const float grainTicks = plan.cost->guess() * plan.costPerItem * plan_.grain;
  const bool isSmall = !plan.isOrdered && grainTicks > 0 && grainTicks * grains < kWorthSharing;
  const float share = divideUp(grains, units.size());
  const auto grainsIn = [&](float ticks) { return uint32_t(std::clamp(ticks / grainTicks, 1.0f, share)); };
  // A small job's chunks matter only if the guess was wrong.
  const bool trustsGuess = !plan.isOrdered && !isSmall && grainTicks > 0;
  smallestChunk_.store(trustsGuess ? grainsIn(kShortestChunk) : 1, kRelaxed);
  largestChunk_.store(trustsGuess ? grainsIn(kLongestChunk) : plan.isOrdered ? 1 : share / 16 + 1, kRelaxed);

  const bool hasOneRange = plan.isOrdered || isSmall;
  const uint32_t generation = this->generation() + 1;
  generation_.store(generation, kRelaxed);
  isSmall_.store(isSmall, kRelaxed);
  hasOneRange_.store(hasOneRange, kRelaxed);
  priority_.store(queue.priority + 1, kRelaxed);
  queue_.store(&queue, kRelaxed);
  mask_.store(queue.mask, kRelaxed);
  tally_.store(grains, kRelaxed);

  // Once the last range is set, the job may finish and be reused.
  const uint64_t owners = hasOneRange ? 1 : units.size();
  for (uint64_t owner = 0, begin = 0; begin < grains; owner++) {
    const uint64_t end = divideUp(grains * (owner + 1), owners);
    Range& range = ranges_[hasOneRange ? 0 : units[owner]];
    if (end > begin) range.span.store({begin, end, generation}, std::memory_order_release);
    begin = end;
  }
  return !isSmall;
}

bool Job::report(uint32_t grains, uint64_t spentTicks) {
  // Each thread that joins pays for cache misses. If that counted as work, a tiny job once shared would stay so.
  const uint64_t workTicks = spentTicks - std::min(kCostOfJoining, spentTicks - spentTicks / 8);
  const uint64_t change = (workTicks << kGrainBits) - grains;
  const uint64_t tally = tally_.fetch_add(change, std::memory_order_acq_rel) + change;
  if ((tally & kMostGrains) != 0) return false;
  plan_.cost->learn((tally >> kGrainBits) / (plan_.costPerItem * plan_.items));
  isReserved_.store(false, std::memory_order_release);
  return true;
}

Claim Job::claimOwn(const Claimant& claimant) {
  if (hasOneRange_.load(kRelaxed)) return claimFrom(ranges_[0], claimant, true);
  return claimant.unit == kAnyUnit ? Claim{} : claimFrom(ranges_[claimant.unit], claimant, true);
}

Claim Job::steal(const Claimant& claimant) {
  if (hasOneRange_.load(kRelaxed)) return claimOwn(claimant);
  uint32_t victim = claimant.unit == kAnyUnit ? 0 : claimant.unit;
  for (uint32_t tried = 0; tried < unitCount_; tried++) {
    if (++victim == unitCount_) victim = 0;
    if (const Claim claim = claimFrom(ranges_[victim], claimant, false); claim.grains != 0) return claim;
  }
  return {};
}

Claim Job::claimFrom(Range& range, const Claimant& claimant, bool isOwner) {
  Span span = range.span.load(std::memory_order_acquire);
  while (span.begin != span.end) {
    if (!mask()->admits(claimant.unit)) break;
    const Queue* only = claimant.only;
    if (only && (queue_.load(kRelaxed) != only || only->timeline.hasReached(claimant.stop))) break;

    const uint32_t grains = chunkFor(span);
    const bool takesFront = isOwner || hasOneRange_.load(kRelaxed);
    Span rest = span;
    if (takesFront) {
      rest.begin += grains;
    } else {
      rest.end -= grains;
    }
    if (range.span.compare_exchange_weak(span, rest, std::memory_order_acq_rel, std::memory_order_acquire)) {
      return {uint32_t(takesFront ? span.begin : rest.end), grains};
    }
  }
  return {};
}

uint32_t Job::chunkFor(Span span) const {
  const uint32_t left = span.end - span.begin;
  if (isSmall_.load(kRelaxed)) return span.begin == 0 ? divideUp(left, kSampleDivisor) : left;
  // Chunks shrink towards the end, so that threads finish together.
  return std::min(left, std::max(smallestChunk_.load(kRelaxed), std::min(left / 3, largestChunk_.load(kRelaxed))));
}

uint32_t Job::unclaimed() const {
  uint32_t grains = 0;
  for (uint32_t unit = 0; unit < unitCount_; unit++) {
    const Span span = ranges_[unit].span.load(std::memory_order_acquire);
    grains += span.end - span.begin;
  }
  return grains;
}

Job& JobBoard::reserve() {
  Job* job = first();
  while (!job->tryToReserve()) {
    Job* next = job->next;
    if (!next) {
      auto fresh = std::make_unique<Job>(unitCount_);
      if (job->next.compare_exchange_strong(next, fresh.get())) next = fresh.release();
    }
    job = next;
  }
  return *job;
}

uint32_t JobBoard::openJobs() {
  uint32_t count = 0;
  for (Job* job = first(); job; job = job->next) count += job->isOpen();
  return count;
}

}  // namespace rosehip::cpu
