#include "held_call.h"

#include <atomic>
#include <memory>

#include "../cpu/system/threads.h"
#include "../engine/engine.h"
#include "errors.h"
#include "pinned_pages.h"

namespace rosehip::cuda {

void WordPool::grow() {
  constexpr size_t kWords = 4096;
  const auto [words, onDevice] = makeLastingPages<std::array<uint32_t, kWords>>();
  const std::lock_guard lock(mutex_);
  for (size_t index = 0; index < kWords; index++) {
    free_.push_back({words->data() + index, onDevice + index * sizeof(uint32_t)});
  }
}

WordPool::Word WordPool::take() {
  for (;; grow()) {
    const std::lock_guard lock(mutex_);
    if (free_.empty()) continue;
    const Word word = free_.back();
    free_.pop_back();
    return word;
  }
}

void WordPool::give(Word word) {
  const std::lock_guard lock(mutex_);
  free_.push_back(word);
}

HeldCall::HeldCall(WordPool& pool, const HostCall& call)
    : pool_(pool), call_(call), word_(pool.take()), before_(std::atomic_ref(*word_.onHost).load()) {}

void HeldCall::run(int hipError) const {
  runHostCall(call_, hipError);
  std::atomic_ref(*word_.onHost).store(before_ + 1, std::memory_order_release);
}

void HeldCall::startOnce(api::Stream, int status, void* held) {
  const auto runAndDelete = [=] { std::unique_ptr<HeldCall>(static_cast<HeldCall*>(held))->run(hipErrorOf(status)); };
  // After a fault the stream waits for nothing, so only the driver's thread keeps the calls in order.
  status == api::kSuccess ? cpu::runOnSpareThread(runAndDelete) : runAndDelete();
}

void HeldCall::start(void* held) {
  cpu::runOnSpareThread([held] { static_cast<const HeldCall*>(held)->run(hipSuccess); });
}

api::Value HeldCall::waitForReturn() const {
  return {api::ValueOperation::kWait32, word_.onDevice, before_ + 1, api::kWaitCyclicAtLeast, {}};
}

api::Value HeldCall::rearm() const { return {api::ValueOperation::kWrite32, word_.onDevice, before_, 0, {}}; }

}  // namespace rosehip::cuda
