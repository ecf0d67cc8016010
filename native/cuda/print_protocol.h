// How a kernel's printf reaches the host. src/compiler/ptx/support/print.h is the other end.
// Built programs hold that end, so a change here needs a variable of a new name beside this one.
#pragma once

namespace rosehip::cuda::printing {

using Word = unsigned long long;

constexpr unsigned kSlots = 256, kLanes = 32, kWordsPerTurn = 32;
constexpr unsigned kContinues = 1u << 31;

// A message is a run of pieces: the format, the arguments, then the text of each `%s`. A piece is this
// header and its bytes, padded to whole words.
struct PieceHeader {
  unsigned bytes;
  unsigned argumentOffset;  // For the text of a `%s`: where its pointer lies in the arguments.
};

// One warp's turn. The lanes' words are interleaved, so that they cross the bus together.
struct Slot {
  Word words[kWordsPerTurn][kLanes];
  unsigned counts[kLanes];  // Of words, with kContinues unless they end the lane's message.
  int lengths[kLanes];      // The host's answer: what printf returns.
};

// In host memory.
struct Mailbox {
  unsigned postingLanes[kSlots];  // A warp sets these bits, and waits until the host has cleared them.
  Slot slots[kSlots];
};

// The value of the module's variable.
struct Channel {
  Mailbox* mailbox;
  unsigned* locks;  // One for each slot, in device memory.
};

constexpr char kChannelVariable[] = "__rosehip_ptx_print_channel_1";

}  // namespace rosehip::cuda::printing
