#include "ready_list.h"

namespace rosehip::cpu {

void ReadyList::add(Queue& queue) {
  std::lock_guard lock(lock_);
  Level& level = levelOf(queue);
  queue.ready = {level.last, nullptr, true};
  if (!level.last) level.ticket++;
  (level.last ? level.last->ready.next : level.first) = &queue;
  level.last = &queue;
  size_.store(size_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  additions_++;
}

Queue* ReadyList::takeFor(uint32_t unit) {
  if (isEmpty()) return nullptr;
  std::lock_guard lock(lock_);
  for (Level& level : levels_) {
    for (Queue* queue = level.first; queue; queue = queue->ready.next) {
      if (queue->mask->admits(unit)) return remove(*queue);
    }
  }
  return nullptr;
}

bool ReadyList::take(Queue& queue) {
  if (isEmpty()) return false;
  std::lock_guard lock(lock_);
  return queue.ready.isListed && remove(queue);
}

ReadyList::Head ReadyList::head(int level) {
  if (isEmpty()) return {};
  std::lock_guard lock(lock_);
  const Queue* first = levels_[level].first;
  return first ? Head{levels_[level].ticket, first->mask} : Head{};
}

Queue* ReadyList::takeHead(int level, uint64_t ticket) {
  std::lock_guard lock(lock_);
  Queue* first = levels_[level].first;
  return first && levels_[level].ticket == ticket ? remove(*first) : nullptr;
}

Queue* ReadyList::remove(Queue& queue) {
  Level& level = levelOf(queue);
  auto& [previous, next, isListed] = queue.ready;
  if (!previous) level.ticket++;
  (previous ? previous->ready.next : level.first) = next;
  (next ? next->ready.previous : level.last) = previous;
  isListed = false;
  size_.store(size_.load(std::memory_order_relaxed) - 1, std::memory_order_relaxed);
  return &queue;
}

}  // namespace rosehip::cpu
