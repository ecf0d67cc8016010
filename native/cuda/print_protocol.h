// How a kernel's printf reaches the host. src/compiler/ptx/support/print.h is the other end. The driver compiles that
// once for each kernel, so it does no more than send the bytes that the host asks for, starting with the format.
// Built programs hold it, so a change here needs a variable of a new name beside this one.
#pragma once

namespace rosehip::cuda::printing {

using Word = unsigned long long;

constexpr unsigned kSlots = 256, kLanes = 32, kBytesPerTurn = 256;

enum class Ask : unsigned {
  kBytes,
  kText,    // It stops before a NUL.
  kReturn,  // For all lanes at once. `bytes` is what printf returns.
};

struct Request {
  Word address;
  unsigned bytes;
  Ask ask;
};

// One warp's turn. The lanes' words are interleaved, so that they cross the bus together.
struct Slot {
  Word formats[kLanes], arguments[kLanes];  // Addresses.
  unsigned sentBytes[kLanes];
  Word words[kBytesPerTurn / sizeof(Word)][kLanes];
  Request requests[kLanes];  // The host's answer.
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
