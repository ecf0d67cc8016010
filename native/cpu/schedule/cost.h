// A running guess at how long one piece of some work takes. It sizes chunks, and says when work is
// too small to be worth sharing. A wrong guess costs only time.
#pragma once
#include <algorithm>
#include <atomic>

namespace rosehip::cpu {

class Cost {
 public:
  // In ticks. Zero until something has been measured.
  float guess() const { return ticks_.load(std::memory_order_relaxed); }

  // It rises at once and falls by halves, since running a large job alone is the worse mistake.
  void learn(float measured) {
    const float old = guess();
    if (measured > 1.2f * old || measured < 0.8f * old) {
      ticks_.store(std::max(measured, old / 2), std::memory_order_relaxed);
    }
  }

 private:
  std::atomic<float> ticks_{0};
};

}  // namespace rosehip::cpu
