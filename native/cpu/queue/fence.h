// A fence is a position on a queue's timeline, so only a timed one needs a command.
#pragma once
#include "queue.h"

namespace rosehip::cpu {

class Fence : public rosehip::Fence, public Counted<Fence> {
 public:
  explicit Fence(bool isTimed) : isTimed(isTimed) {}
  ~Fence() {
    if (Queue* queue = queue_) queue->release();
  }

  void place(Queue& queue, uint64_t position) {
    position_ = position;
    queue_.store(queue.retain(), std::memory_order_release);
  }

  // Another thread may be just about to submit the record.
  Queue& queue() const {
    while (!spinUntil(100 * kMicrosecond, [this] { return queue_ != nullptr; })) continue;
    return *queue_;
  }
  uint64_t position() const { return position_; }  // Call `queue` first.

  Queue* queueIfPlaced() const { return queue_; }

  const bool isTimed;
  uint64_t time = 0;  // In nanoseconds, once a timed fence is reached.

 private:
  std::atomic<Queue*> queue_{nullptr};
  uint64_t position_ = 0;
};

}  // namespace rosehip::cpu
