// Scalar mode for kernels whose threads wait for each other: a fiber for each thread of a block,
// run warp by warp in the order that src/abi/kernel.ts describes.
#pragma once
#include <chrono>
#include <memory>
#include <vector>

#include "../../generated/kernel_abi.h"
#include "fiber.h"

namespace rosehip::cpu {

class Executor;

class Lockstep {
 public:
  explicit Lockstep(Executor& executor) : executor_(executor) {}

  // Readies fibers for blocks of the shape in the executor's context. False if memory runs out.
  bool prepare(const abi::Kernel& code, size_t stackLimit);
  void runBlock();

  // For the running thread: see abi::Services. Kernels call these straight, since each jump on the way shows.
  static uint32_t barrier(uint32_t predicate);
  static void meet(uint32_t site);
  static uint64_t converge(uint32_t site);
  static uint64_t ballot(uint32_t site, uint32_t predicate);
  static uint32_t shuffle(uint32_t site, uint32_t value, uint32_t sourceLane);
  void yield();
  void nest(int32_t change) { running_->firstPlace -= int64_t{change} << (32 + kQuestionBits); }
  void promise(const void* address) { running_->promised = address; }
  void watch(const void* address) { running_->watched = address; }
  void hold() { warp_->isHeld = true; }

  uint64_t lanesTogether() const { return together_; }  // At the running thread's last site.
  bool isOnStack(const void* address) const { return running_ && running_->stack.contains(address); }

 private:
  static constexpr uint32_t kWidestWave = 64;

  // What the threads at a site will be told.
  enum Question { kNothing, kLanes, kBallot, kShuffle };
  static constexpr int kQuestionBits = 2;

  struct Thread {
    Thread(Lockstep& owner, size_t stackBytes, size_t slack) : stack(stackBytes), fiber(stack, slack, serve, &owner) {}
    GuardedMemory stack;
    Fiber fiber;
    uint32_t id[3];
    int64_t firstPlace = 0;  // Lower for each level of recursion.
    const void *promised = nullptr, *watched = nullptr;
  };

  struct Warp {
    // Each live lane is in one of these sets, or in the group that is running.
    uint64_t runnable, atSite, polling, atBarrier;
    uint32_t stalledRounds;  // For which a polling lane has watched what a lane at a site has yet to write.
    std::chrono::steady_clock::time_point stalledSince;
    bool isHeld;
    // Of each lane at a site. A place holds its depth of recursion, the site and its question.
    int64_t place[kWidestWave];
    uint32_t offered[kWidestWave], sourceLane[kWidestWave];
  };

  [[noreturn]] static void serve(void* self);
  // These five give the running thread's answer, once it runs again.
  uint64_t waitAt(uint32_t site, Question question);
  uint64_t waitIn(uint64_t& set);
  uint64_t runNext();
  uint64_t runNextGroup();
  uint64_t switchToNextLane();
  Thread& threadAt(uint32_t lane) { return *lanes_[lane]; }
  void turnTo(Warp& warp);
  bool findRunnableWarp();
  uint64_t awaitedLanes(const Warp& warp);
  uint64_t lanesToLetAhead(Warp& warp);
  void releaseLowestSite(Warp& warp, uint64_t among);
  void answer(const Warp& warp, Question question);
  bool releaseAll(uint64_t Warp::*set);

  Executor& executor_;
  void (*runThread_)(abi::Context*) = nullptr;
  uint32_t waveSize_ = 0, threadCount_ = 0;
  size_t stackBytes_ = 0;
  std::vector<std::unique_ptr<Thread>> threads_;
  std::vector<Warp> warps_;

  Thread* running_ = nullptr;
  Warp* warp_ = nullptr;
  const std::unique_ptr<Thread>* lanes_ = nullptr;  // That warp's part of `threads_`.
  uint32_t lane_ = 0;
  uint32_t votes_ = 0, lastBarrierVotes_ = 0;
  // The lanes that last left a site together, and those of the running group that have yet to run.
  uint64_t together_ = 0, group_ = 0;
  uint64_t answers_[kWidestWave];
};

}  // namespace rosehip::cpu
