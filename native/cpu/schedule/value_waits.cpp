#include "value_waits.h"

namespace rosehip::cpu {
namespace {

template <class Word>
std::atomic_ref<Word> wordOf(const ValueCommand& command) {
  return std::atomic_ref(*reinterpret_cast<Word*>(command.address));
}

template <class Word>
bool compare(const ValueCommand& wait) {
  const Word mask = wait.mask, value = wait.value, seen = wordOf<Word>(wait).load() & mask;
  switch (wait.comparison) {
    case Comparison::kAtLeast:
      return seen >= value;
    case Comparison::kEqual:
      return seen == value;
    case Comparison::kAnyBitSet:
      return (seen & value) != 0;
    case Comparison::kAnyBitClear:
      return (~(seen | value) & mask) != 0;
  }
  return true;
}

}  // namespace

void writeValue(const ValueCommand& write) {
  write.valueBytes == 4 ? wordOf<uint32_t>(write).store(write.value) : wordOf<uint64_t>(write).store(write.value);
}

bool isSatisfied(const ValueCommand& wait) {
  return wait.valueBytes == 4 ? compare<uint32_t>(wait) : compare<uint64_t>(wait);
}

void ValueWaits::add(Queue& queue, const ValueCommand& wait) {
  std::lock_guard lock(mutex_);
  entries_.push_back({&queue, &wait});
  isEmpty_ = false;
}

std::vector<Queue*> ValueWaits::takeSatisfied() {
  std::vector<Queue*> released;
  if (isEmpty()) return released;
  std::lock_guard lock(mutex_);
  std::erase_if(entries_, [&](const Entry& entry) {
    // After a fault, the kernel that was to write the value may never run.
    if (entry.queue->device.fault() == 0 && !isSatisfied(*entry.wait)) return false;
    entry.queue->finishCurrent();
    released.push_back(entry.queue);
    return true;
  });
  isEmpty_ = entries_.empty();
  return released;
}

}  // namespace rosehip::cpu
