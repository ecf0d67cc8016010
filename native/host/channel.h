// Keeps a queue's commands in order between the core, which places them under its lock, and the
// engine, which is given them after the lock is released.
//
// Each batch takes a ticket under the lock. A thread that needs a ticket to be submitted submits
// every batch up to it, its own or not, so a thread that is preempted holds nobody up.
#pragma once
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "engine/engine.h"
#include "shared.h"

namespace rosehip::host {

class Channel;

// A place in a channel's order. Channels are reused but never freed, so it may outlive its queue.
struct Ticket {
  Channel* channel = nullptr;
  uint64_t number = 0;

  bool isSubmitted() const;
  void submit() const;
};

// Its thread keeps a batch alive until it is submitted.
struct Batch {
  Ticket ticket;
  Ticket after;  // Where the fence that it waits for is recorded.
  size_t offset = 0;
  std::span<const std::byte> commands{};
  Batch* next = nullptr;
  std::optional<EngineError> error{};
};

class Channel final : public Shared {
 public:
  static Channel* create(int device, uint32_t number, int priority, std::vector<uint32_t> cuMask);

  // These four need the core's lock.
  Ticket issue() { return {this, ++issued_}; }
  Ticket latest() { return {this, issued_}; }
  void publish(Batch& batch);
  bool isIdle();

  // Gives the engine's queue, which the first call makes.
  Queue* open();

 private:
  friend Ticket;
  void submitThrough(uint64_t number);
  Queue* openWhileLocked();
  void dispose() noexcept override;

  int device_ = 0, priority_ = 0;
  uint32_t number_ = 0;
  std::vector<uint32_t> cuMask_;
  std::atomic<Queue*> queue_{nullptr};
  uint64_t issued_ = 0;
  std::atomic<uint64_t> submitted_{0};
  std::atomic<Batch*> newestFirst_{nullptr};
  std::mutex submitting_;
  Batch* oldestFirst_ = nullptr;
};

inline bool Ticket::isSubmitted() const {
  return !channel || channel->submitted_.load(std::memory_order_acquire) >= number;
}

inline void Ticket::submit() const {
  if (!isSubmitted()) channel->submitThrough(number);
}

struct SharedFence final : Shared {
  explicit SharedFence(Fence* fence) : fence(fence) {}
  void dispose() noexcept override;

  Fence* fence;
  Ticket record;
};

struct SharedGraph final : Shared {
  explicit SharedGraph(Graph* graph) : graph(graph) {}
  void dispose() noexcept override;

  Graph* graph;
};

}  // namespace rosehip::host
