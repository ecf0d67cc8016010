// What a thread does for the engine, be it a worker, a waiting host thread or a thread that the
// monitor added: it takes ready queues and runs their commands, and takes chunks of open jobs.
// Whoever finishes a job goes on with its queue, so dependent launches need no hand-over.
#pragma once
#include "../kernel/executor.h"
#include "../system/core_share.h"
#include "job.h"

namespace rosehip::cpu {

class Scheduler;

class Runner {
 public:
  Runner(Scheduler& scheduler, uint32_t unit) : scheduler_(scheduler), claimant_{unit, nullptr, 0} {}
  ~Runner();

  uint32_t unit() const { return claimant_.unit; }
  // Keeps to the commands of `queue` before `stop`. Null lifts the limit.
  void workOnlyFor(Queue* queue, uint64_t stop);

  // Does some work. False if there was none, and the runner has nothing unfinished.
  bool step();
  // For an added thread: serves one starved queue, or else one starved job.
  void rescue(Queue* queue, Job* job);

 private:
  // Blocks that poll, set aside so that whatever they wait for can run.
  struct Parked {
    std::unique_ptr<Executor> executor;
    Queue* queue;
    Job* job;  // Null if the blocks are the whole launch.
    uint32_t grains;
  };

  bool isRescuer() const { return unit() == kAnyUnit; }
  bool hasStopped() const { return only_ && only_->timeline.hasReached(claimant_.stop); }

  Queue* takeQueue();
  Job* chooseJob();
  bool admits(const Job& job) const;
  void drive(Queue& queue);
  bool awaitsMore(const Queue& queue) const;
  bool execute(Queue& queue, const Command& command);
  bool share(Queue& queue, const Plan& plan);

  enum class Worked { kNothing, kSome, kFinishedJob };
  Worked workOn(Job& job, uint64_t surprise, Queue*& finished);
  bool join(Job& job);
  bool shouldLeave(const Job& job, uint32_t unreportedGrains, uint32_t seenNews) const;
  bool runItems(Queue& queue, const Plan& plan, uint64_t first, uint64_t count);
  void park(Queue& queue, Job* job, uint32_t grains);
  void resumeParked();

  Scheduler& scheduler_;
  Job::Claimant claimant_;
  Queue* only_ = nullptr;
  Job* lastJob_ = nullptr;
  std::unique_ptr<Executor> executor_;
  std::vector<Parked> parked_;
  uint64_t lastProgress_ = 0, lastYield_ = 0;
  CoreShare coreShare_;
};

}  // namespace rosehip::cpu
