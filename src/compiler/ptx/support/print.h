// printf. The host does the formatting: the driver's own takes 32 arguments, and drops what overflows its buffer.
#include "../../../../native/cuda/print_protocol.h"

extern "C" {
rosehip::cuda::printing::Channel __rosehip_ptx_print_channel_1;
}

namespace rosehip::cuda::printing {
namespace {

void pause() { asm volatile("nanosleep.u32 500;"); }

unsigned lockSlot(unsigned* locks) {
  unsigned index = (__nvvm_read_ptx_sreg_smid() * 2 + __nvvm_read_ptx_sreg_warpid()) % kSlots;
#pragma nounroll
  while (__atomic_exchange_n(&locks[index], 1, __ATOMIC_ACQUIRE) != 0) {
    index = (index + 1) % kSlots;
    pause();
  }
  return index;
}

void send(const Request& request, volatile Slot& slot, unsigned lane) {
  Word word = 0;
  unsigned count = 0;
#pragma nounroll
  for (; count < request.bytes; count++) {
    const Word byte = reinterpret_cast<const unsigned char*>(request.address)[count];
    if (byte == 0 && request.ask == Ask::kText) break;
    word |= byte << count % 8 * 8;
    if (count % 8 != 7) continue;
    slot.words[count / 8][lane] = word;
    word = 0;
  }
  if (count % 8 != 0) slot.words[count / 8][lane] = word;
  slot.sentBytes[lane] = count;
}

// The lanes that arrive together share a slot, so their lines come out in the order of the lanes.
__attribute__((noinline)) int print(Word format, Word arguments) {
  const Channel channel = __rosehip_ptx_print_channel_1;
  const unsigned lanes = __nvvm_activemask(), lane = __nvvm_read_ptx_sreg_laneid(), leader = __builtin_ctz(lanes);
  const unsigned index = __nvvm_shfl_sync_idx_i32(lanes, lane == leader ? lockSlot(channel.locks) : 0, leader, 31);
  volatile Slot& slot = channel.mailbox->slots[index];
  unsigned* const posted = &channel.mailbox->postingLanes[index];

  slot.formats[lane] = format;
  slot.arguments[lane] = arguments;
  Request request{format, kBytesPerTurn, Ask::kText};
#pragma nounroll
  while (request.ask != Ask::kReturn) {
    send(request, slot, lane);
    __nvvm_bar_warp_sync(lanes);
    if (lane == leader) {
      __atomic_store_n(posted, lanes, __ATOMIC_RELEASE);
#pragma nounroll
      while (__atomic_load_n(posted, __ATOMIC_ACQUIRE) != 0) pause();
    }
    __nvvm_bar_warp_sync(lanes);
    request = {slot.requests[lane].address, slot.requests[lane].bytes, slot.requests[lane].ask};
  }

  __nvvm_bar_warp_sync(lanes);
  if (lane == leader) __atomic_store_n(&channel.locks[index], 0, __ATOMIC_RELEASE);
  return request.bytes;
}

}  // namespace
}  // namespace rosehip::cuda::printing

REPLACE(int, print)(const char* format, const void* arguments) {
  using namespace rosehip::cuda::printing;
  return format ? print(reinterpret_cast<Word>(format), reinterpret_cast<Word>(arguments)) : -1;
}
