// Times work with an engine's own fences, and logs it on the host's clock once it has finished.
#pragma once
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>

#include "engine/engine.h"

namespace rosehip::trace {

class Stopwatch {
 public:
  struct Lap {
    uint64_t work;
    int device;
    Fence *start, *end;
  };

  explicit Stopwatch(Engine& engine);

  // Relates a device's clock to the host's. It comes before the device's first lap.
  void calibrate(int device);
  // Takes over the fences, whose records have been submitted to the queue.
  void add(uint64_t queue, const Lap& lap);
  // Logs what has finished. A thread of its own does so too, so that a crash loses little.
  void collect();

 private:
  struct Anchor {
    Fence* fence;
    uint64_t time;
  };

  bool settle(Lap& lap);

  Engine& engine_;
  std::mutex lock_;
  std::condition_variable hasLaps_;
  std::map<int, Anchor> anchors_;
  std::map<uint64_t, std::deque<Lap>> lapsByQueue_;
};

// Submits a record of a fence, or a wait for it.
void submitFence(Engine& engine, Queue* queue, Op op, Fence* fence);

}  // namespace rosehip::trace
