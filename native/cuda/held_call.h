// The driver runs all callbacks on one thread, where they may not call it. So its callback only hands ours to
// another thread, and the stream then waits for a word in host memory that rises when ours has returned.
#pragma once
#include <mutex>
#include <vector>

#include "../engine/commands.h"
#include "driver.h"

namespace rosehip::cuda {

// The words of one device, which must be current to make this or to take from it.
class WordPool {
 public:
  struct Word {
    uint32_t* onHost;
    uint64_t onDevice;
  };

  WordPool() { grow(); }
  Word take();
  void give(Word word);

 private:
  void grow();

  std::mutex mutex_;
  std::vector<Word> free_;
};

class HeldCall {
 public:
  HeldCall(WordPool& pool, const HostCall& call);
  HeldCall(const HeldCall&) = delete;
  ~HeldCall() { pool_.give(word_); }

  // For a stream. It takes the HeldCall, and deletes it after its one run.
  static void startOnce(api::Stream, int status, void* held);
  // For a graph, which owns the HeldCall.
  static void start(void* held);

  // It holds even once the word serves another call, since that only raises it further.
  api::Value waitForReturn() const;
  // A graph puts the word back for its next run.
  api::Value rearm() const;

 private:
  void run(int hipError) const;

  WordPool& pool_;
  const HostCall call_;
  const WordPool::Word word_;
  const uint32_t before_;
};

}  // namespace rosehip::cuda
