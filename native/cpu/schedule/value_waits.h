// Stream memory operations. Any store by anyone may end a wait, so waiting queues are polled.
#pragma once
#include "../queue/queue.h"

namespace rosehip::cpu {

void writeValue(const ValueCommand& write);
bool isSatisfied(const ValueCommand& wait);

class ValueWaits {
 public:
  void add(Queue& queue, const ValueCommand& wait);
  bool isEmpty() const { return isEmpty_; }
  // Finishes the waits that are over. The caller holds their queues.
  std::vector<Queue*> takeSatisfied();

 private:
  struct Entry {
    Queue* queue;
    const ValueCommand* wait;
  };

  std::atomic<bool> isEmpty_{true};
  std::mutex mutex_;
  std::vector<Entry> entries_;
};

}  // namespace rosehip::cpu
