// printf. The host does the formatting: the driver's own takes 32 arguments, and drops what overflows its buffer.
#include "print_message.h"

extern "C" {
rosehip::cuda::printing::Channel __rosehip_ptx_print_channel_1;
}

namespace rosehip::cuda::printing {
namespace {

void pause() { asm volatile("nanosleep.u32 1000;"); }

unsigned lockSlot(unsigned* locks) {
  unsigned index = (__nvvm_read_ptx_sreg_smid() * 2 + __nvvm_read_ptx_sreg_warpid()) % kSlots;
  while (__atomic_exchange_n(&locks[index], 1, __ATOMIC_ACQUIRE) != 0) {
    index = (index + 1) % kSlots;
    pause();
  }
  return index;
}

// The lanes that arrive together share a slot, so their lines come out in the order of the lanes.
__attribute__((noinline)) int print(const char* format, const char* arguments) {
  const Channel channel = __rosehip_ptx_print_channel_1;
  const unsigned lanes = __nvvm_activemask(), lane = __nvvm_read_ptx_sreg_laneid(), leader = __builtin_ctz(lanes);
  const unsigned index = __nvvm_shfl_sync_idx_i32(lanes, lane == leader ? lockSlot(channel.locks) : 0, leader, 31);
  volatile Slot& slot = channel.mailbox->slots[index];
  unsigned* const posted = &channel.mailbox->postingLanes[index];

  Message message(format, arguments);
  while (const unsigned posting = __nvvm_vote_ballot_sync(lanes, !message.hasEnded())) {
    unsigned count = 0;
    while (count < kWordsPerTurn && !message.hasEnded()) slot.words[count++][lane] = message.takeWord();
    slot.counts[lane] = message.hasEnded() ? count : count | kContinues;
    __nvvm_bar_warp_sync(lanes);
    if (lane == leader) {
      __atomic_store_n(posted, posting, __ATOMIC_RELEASE);
      while (__atomic_load_n(posted, __ATOMIC_ACQUIRE) != 0) pause();
    }
    __nvvm_bar_warp_sync(lanes);
  }

  const int length = slot.lengths[lane];
  __nvvm_bar_warp_sync(lanes);
  if (lane == leader) __atomic_store_n(&channel.locks[index], 0, __ATOMIC_RELEASE);
  return length;
}

}  // namespace
}  // namespace rosehip::cuda::printing

REPLACE(int, print)(const char* format, const char* arguments) {
  return format ? rosehip::cuda::printing::print(format, arguments) : -1;
}
