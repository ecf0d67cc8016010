// Sleeping on a word. std::atomic::wait would spin first, and the engine does its own spinning.
#pragma once
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>

namespace rosehip::cpu {

// May return early, so call it in a loop.
inline void sleepWhileEqual(const std::atomic<uint32_t>& word, uint32_t value) {
  syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, value, nullptr, nullptr, 0);
}

// The word is not read, so its owner may already have destroyed it.
inline void wakeSleeper(const std::atomic<uint32_t>* word) {
  syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1, nullptr, nullptr, 0);
}

}  // namespace rosehip::cpu
