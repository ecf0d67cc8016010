// A queue of commands. While it has any, exactly one party holds it and may read them: the ready
// list, a runner, a job, a host call, or whatever its current command waits for.
#pragma once
#include "../device.h"
#include "../schedule/unit_mask.h"
#include "../system/counted.h"
#include "command_buffer.h"
#include "timeline.h"

namespace rosehip::cpu {

class Program;
class Queue;

// How kWait and kRunGraph are stored. Each holds a reference, as a stored kRecord does to its fence.
struct QueuedWait : Command {
  Queue* source;
  uint64_t position;
};

struct QueuedProgram : Command {
  Program* program;
};

// For the checker: whoever runs the queue calls the function, which must not block, and deletes it.
constexpr Op kQuickCall{0x100};
struct QuickCall : Command {
  std::function<void()>* function;
};

class Queue : public rosehip::Queue, public Counted<Queue> {
 public:
  Queue(Device& device, int priority, const UnitMask* mask) : device(device), priority(priority), mask(mask) {}

  // For the submitting thread. Gives the position at which the command will have finished.
  uint64_t append(const Command& command) {
    commands_.append(command);
    return ++appended_;
  }
  uint64_t appended() const { return appended_; }

  // Makes the appended commands visible. True if the queue was idle: the caller then holds it.
  bool publish();

  // For the holder. Gives the command to run, stepping into graphs, or null if there is none.
  const Command* current();
  void finishCurrent();
  // Lets go of a queue that had no command. False if one has just come, and the caller still holds it.
  bool tryToIdle();

  uint64_t submitted() const { return submitted_.load(); }
  bool isIdle() const { return timeline.hasReached(submitted()); }

  Device& device;
  const int priority;
  const UnitMask* const mask;

  uint64_t backlogCheck = 0;  // The submitter's: the position at which it next looks at the backlog.

  struct {
    Queue *previous, *next;
    bool isListed;
  } ready{};  // The ready list's, under its lock.

  alignas(kCacheLine) Timeline timeline;

 private:
  alignas(kCacheLine) std::atomic<uint64_t> submitted_{0};
  std::atomic<bool> isHeld_{false};  // A held queue has a reference to itself.

  alignas(kCacheLine) uint64_t appended_ = 0;
  CommandBuffer commands_;

  uint64_t knownSubmitted_ = 0;  // Saves the holder a look at the submitter's cache line.
  Program* program_ = nullptr;
  size_t programStep_ = 0;
};

}  // namespace rosehip::cpu
