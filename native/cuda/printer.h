// Writes what a device's kernels print. A kernel waits for each line, so all are out when it has ended.
#pragma once
#include <array>
#include <vector>

#include "print_call.h"

namespace rosehip::cuda {

// It is never destroyed, since its thread never ends.
class Printer {
 public:
  // The device must be current.
  Printer();

  const printing::Channel& channel() const { return channel_; }

 private:
  [[noreturn]] void watch();
  bool servePosted();
  void serve(unsigned slotIndex, unsigned lanes);

  printing::Mailbox* mailbox_;
  printing::Channel channel_;
  std::array<std::vector<PrintCall>, printing::kSlots> calls_;  // One for each lane that uses the slot.
};

}  // namespace rosehip::cuda
