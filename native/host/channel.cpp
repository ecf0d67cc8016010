#include "channel.h"

#include "bindings.h"

namespace rosehip::host {
namespace {

struct SpareChannels {
  std::mutex lock;
  std::vector<Channel*> channels;
};

SpareChannels& spares() {
  static auto& all = *new SpareChannels;
  return all;
}

Channel* takeSpare() {
  std::lock_guard guard(spares().lock);
  if (spares().channels.empty()) return nullptr;
  Channel* channel = spares().channels.back();
  spares().channels.pop_back();
  channel->retain();
  return channel;
}

// Nobody is left to hear of a failure to release.
template <typename Action>
void ignoringErrors(Action action) {
  try {
    action();
  } catch (const std::exception&) {
  }
}

}  // namespace

Channel* Channel::create(int device, uint32_t number, int priority, std::vector<uint32_t> cuMask) {
  Channel* channel = takeSpare();
  if (!channel) channel = new Channel;
  channel->device_ = device;
  channel->number_ = number;
  channel->priority_ = priority;
  channel->cuMask_ = std::move(cuMask);
  return channel;
}

void Channel::publish(Batch& batch) {
  batch.next = newestFirst_.load(std::memory_order_relaxed);
  while (!newestFirst_.compare_exchange_weak(batch.next, &batch, std::memory_order_release)) {
  }
}

bool Channel::isIdle() {
  if (!latest().isSubmitted()) return false;
  Queue* queue = queue_.load(std::memory_order_acquire);
  return !queue || engine().isIdle(queue);
}

Queue* Channel::open() {
  if (Queue* queue = queue_.load(std::memory_order_acquire)) return queue;
  std::lock_guard guard(submitting_);
  return openWhileLocked();
}

Queue* Channel::openWhileLocked() {
  Queue* queue = queue_.load(std::memory_order_relaxed);
  if (!queue) {
    queue = engine().createQueue(device_, {priority_, cuMask_, number_});
    queue_.store(queue, std::memory_order_release);
  }
  return queue;
}

void Channel::submitThrough(uint64_t number) {
  std::unique_lock guard(submitting_);
  while (submitted_.load(std::memory_order_relaxed) < number) {
    if (!oldestFirst_) {
      Batch* newer = newestFirst_.exchange(nullptr, std::memory_order_acquire);
      while (Batch* batch = newer) newer = std::exchange(batch->next, std::exchange(oldestFirst_, batch));
    }
    Batch& batch = *oldestFirst_;
    if (Ticket after = batch.after; !after.isSubmitted()) {
      // Holding one channel at a time rules out deadlock.
      guard.unlock();
      after.submit();
      guard.lock();
      continue;
    }
    oldestFirst_ = batch.next;
    try {
      engine().submit(openWhileLocked(), batch.commands);
    } catch (...) {
      batch.error = caughtError();
    }
    submitted_.store(batch.ticket.number, std::memory_order_release);
  }
}

void Channel::dispose() noexcept {
  ignoringErrors([&] {
    if (Queue* queue = queue_.exchange(nullptr)) engine().destroyQueue(queue);
    std::lock_guard guard(spares().lock);
    spares().channels.push_back(this);
  });
}

void SharedFence::dispose() noexcept {
  ignoringErrors([&] { engine().releaseFence(fence); });
  delete this;
}

void SharedGraph::dispose() noexcept {
  ignoringErrors([&] { engine().destroyGraph(graph); });
  delete this;
}

}  // namespace rosehip::host
