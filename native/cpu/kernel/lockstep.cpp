#include "lockstep.h"

#include <atomic>
#include <bit>
#include <cstdio>
#include <span>

#include "../../generated/machine.h"
#include "executor.h"

namespace rosehip::cpu {
namespace {

constexpr size_t kBaseStackBytes = 256 << 10;
// A wave is stuck once both have passed. The rounds keep a pause of the whole process from counting.
constexpr std::chrono::seconds kPatience{1};
constexpr uint32_t kPatienceInRounds = 256;

// Stacks that all began at the same place in a page would fight over a few cache sets.
size_t slackFor(size_t thread) { return thread * 7 % 48 * 64; }

Lockstep& running() { return Executor::running()->lockstep(); }

}  // namespace

bool Lockstep::prepare(const abi::Kernel& code, size_t stackLimit) {
  const uint32_t* shape = executor_.context().blockDim;
  runThread_ = code.runThread;
  waveSize_ = code.waveSize;
  threadCount_ = shape[0] * shape[1] * shape[2];

  const size_t stackBytes = kBaseStackBytes + (stackLimit + kPageBytes - 1) / kPageBytes * kPageBytes;
  if (stackBytes > stackBytes_) {
    threads_.clear();
    stackBytes_ = stackBytes;
  }
  try {
    warps_.resize((threadCount_ + waveSize_ - 1) / waveSize_);
    while (threads_.size() < threadCount_) {
      threads_.push_back(std::make_unique<Thread>(*this, stackBytes_, slackFor(threads_.size())));
    }
  } catch (const std::bad_alloc&) {
    return false;
  }
  for (uint32_t index = 0; index < threadCount_; index++) {
    uint32_t* id = threads_[index]->id;
    id[0] = index % shape[0];
    id[1] = index / shape[0] % shape[1];
    id[2] = index / shape[0] / shape[1];
  }
  return true;
}

void Lockstep::runBlock() {
  uint32_t left = threadCount_;
  for (Warp& warp : warps_) {
    const uint32_t lanes = std::min(waveSize_, left);
    left -= lanes;
    warp.runnable = ~uint64_t{0} >> (64 - lanes);
    warp.atSite = warp.polling = warp.atBarrier = 0;
    warp.stalledRounds = 0;
    warp.isHeld = false;
  }
  turnTo(warps_[0]);
  runNextGroup();
}

inline uint64_t Lockstep::switchToNextLane() {
  const uint32_t lane = lane_ = std::countr_zero(group_);
  group_ &= group_ - 1;
  Thread& next = *(running_ = &threadAt(lane));
  Executor& executor = executor_;
  std::copy_n(next.id, 3, executor.context().threadId);
  executor.context().lane = lane;
  return executor.handOver(next.fiber, answers_[lane]);
}

// Inlined, its two calls would no longer be tail calls.
[[gnu::noinline]] uint64_t Lockstep::runNext() { return group_ != 0 ? switchToNextLane() : runNextGroup(); }

inline uint64_t Lockstep::waitIn(uint64_t& set) {
  set |= uint64_t{1} << lane_;
  return runNext();
}

inline uint64_t Lockstep::waitAt(uint32_t site, Question question) {
  warp_->place[lane_] = running_->firstPlace + (int64_t{site} << kQuestionBits) + question;
  return waitIn(warp_->atSite);
}

uint32_t Lockstep::barrier(uint32_t predicate) {
  Lockstep& self = running();
  self.votes_ += predicate != 0;
  return self.waitIn(self.warp_->atBarrier);
}

void Lockstep::meet(uint32_t site) { running().waitAt(site, kNothing); }

uint64_t Lockstep::converge(uint32_t site) { return running().waitAt(site, kLanes); }

uint64_t Lockstep::ballot(uint32_t site, uint32_t predicate) {
  Lockstep& self = running();
  self.warp_->offered[self.lane_] = predicate;
  return self.waitAt(site, kBallot);
}

uint32_t Lockstep::shuffle(uint32_t site, uint32_t value, uint32_t sourceLane) {
  Lockstep& self = running();
  self.warp_->offered[self.lane_] = value;
  self.warp_->sourceLane[self.lane_] = sourceLane;
  return self.waitAt(site, kShuffle);
}

void Lockstep::yield() { waitIn(warp_->polling); }

void Lockstep::serve(void* self) {
  Lockstep& lockstep = *static_cast<Lockstep*>(self);
  for (;;) {
    lockstep.runThread_(&lockstep.executor_.context());
    lockstep.running_->promised = lockstep.running_->watched = nullptr;
    lockstep.runNext();  // This comes back when a later block needs the fiber.
  }
}

// Switches straight to the next group's first thread, or back to `runBlock` when all have returned.
[[gnu::noinline]] uint64_t Lockstep::runNextGroup() {
  if (!findRunnableWarp()) {
    running_ = nullptr;
    executor_.switchToMain();
    return 0;
  }
  group_ = std::exchange(warp_->runnable, 0);
  const uint32_t first = std::countr_zero(group_);
  if (&threadAt(first) != running_) return switchToNextLane();
  group_ &= group_ - 1;
  return answers_[first];
}

void Lockstep::turnTo(Warp& warp) {
  warp_ = &warp;
  lanes_ = &threads_[(&warp - warps_.data()) * waveSize_];
}

bool Lockstep::findRunnableWarp() {
  for (;;) {
    for (Warp& warp : std::span(warp_, warps_.data() + warps_.size())) {
      turnTo(warp);
      if (warp.runnable != 0) {
        std::fill_n(answers_, waveSize_, lastBarrierVotes_);
      } else if (warp.atSite != 0 && !warp.isHeld) {
        // A lane that polls can still run, so the others wait for it.
        releaseLowestSite(warp, warp.polling == 0 ? warp.atSite : lanesToLetAhead(warp));
        if (warp.atSite == 0) warp.stalledRounds = 0;
      }
      if (warp.runnable != 0) return true;
    }
    turnTo(warps_[0]);
    if (releaseAll(&Warp::polling)) {
      executor_.yield();
    } else if (releaseAll(&Warp::atBarrier)) {
      lastBarrierVotes_ = std::exchange(votes_, 0);
      for (Warp& warp : warps_) warp.isHeld = false;
    } else {
      return false;
    }
  }
}

// The lanes at a site that have yet to write what a polling lane watches.
uint64_t Lockstep::awaitedLanes(const Warp& warp) {
  uint64_t awaited = 0;
  for (uint64_t left = warp.atSite; left != 0; left &= left - 1) {
    const void* const promised = threadAt(std::countr_zero(left)).promised;
    for (uint64_t pollers = promised ? warp.polling : 0; pollers != 0; pollers &= pollers - 1) {
      const Thread& poller = threadAt(std::countr_zero(pollers));
      if (poller.watched == promised && poller.promised != promised) awaited |= left & -left;
    }
  }
  return awaited;
}

// A loop that only reads such an address ends by itself, and must stay in step. So a kernel first has to get stuck.
uint64_t Lockstep::lanesToLetAhead(Warp& warp) {
  static std::atomic<void (*)(abi::Context*)> stuckKernel;
  const uint64_t awaited = awaitedLanes(warp);
  if (awaited == 0 || stuckKernel.load(std::memory_order_relaxed) == runThread_) return awaited;
  const auto now = std::chrono::steady_clock::now();
  if (warp.stalledRounds == 0) warp.stalledSince = now;
  warp.stalledRounds++;
  if (warp.stalledRounds < kPatienceInRounds || now - warp.stalledSince < kPatience) return 0;
  stuckKernel = runThread_;
  static std::atomic_flag hasWarned;
  if (!hasWarned.test_and_set()) {
    fprintf(stderr, "rosehip: warning: in kernel %s, a lane waits for another lane of its own wave of %u. "
                    "That hangs on an AMD GPU.\n",
            executor_.kernel().readableName().c_str(), waveSize_);
  }
  return awaited;
}

void Lockstep::releaseLowestSite(Warp& warp, uint64_t among) {
  if (among == 0) return;
  int64_t lowest = warp.place[std::countr_zero(among)], differences = 0;
  for (uint32_t lane = 0; lane < waveSize_; lane++) differences |= warp.place[lane] ^ lowest;
  together_ = differences == 0 ? among : 0;
  for (uint64_t left = among & ~together_; left != 0; left &= left - 1) {
    const int64_t place = warp.place[std::countr_zero(left)];
    if (place > lowest) continue;
    if (place < lowest) together_ = 0;
    lowest = place;
    together_ |= left & -left;
  }
  warp.atSite &= ~together_;
  warp.runnable = together_;
  answer(warp, Question(lowest & ((1 << kQuestionBits) - 1)));
}

void Lockstep::answer(const Warp& warp, Question question) {
  const uint64_t lanes = together_;
  if (question == kLanes) {
    std::fill_n(answers_, waveSize_, lanes);
  } else if (question == kBallot) {
    uint64_t nonZero = 0;
    for (uint32_t lane = waveSize_; lane-- > 0;) nonZero = 2 * nonZero + (warp.offered[lane] != 0);
    std::fill_n(answers_, waveSize_, nonZero & lanes);
  } else if (question == kShuffle) {
    for (uint64_t left = lanes; left != 0; left &= left - 1) {
      const uint32_t lane = std::countr_zero(left), source = warp.sourceLane[lane];
      answers_[lane] = source < kWidestWave && (lanes >> source & 1) ? warp.offered[source] : 0;
    }
  }
}

bool Lockstep::releaseAll(uint64_t Warp::*set) {
  uint64_t released = 0;
  for (Warp& warp : warps_) {
    warp.runnable = std::exchange(warp.*set, 0);
    released |= warp.runnable;
  }
  return released != 0;
}

}  // namespace rosehip::cpu
