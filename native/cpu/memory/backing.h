// Physical memory for HIP's virtual memory calls: shared pages that any number of addresses can map.
#pragma once
#include "pages.h"

namespace rosehip::cpu::memory {

class Backing {
 public:
  // Only a shareable backing takes up a file descriptor.
  Backing(uint64_t bytes, bool shareable);
  // Imports what another backing exported. The descriptor stays the caller's.
  explicit Backing(int descriptor);
  Backing(const Backing&) = delete;
  ~Backing();

  uint64_t bytes() const { return bytes_; }
  int exportDescriptor() const;
  // The range is inaccessible until its protection is changed.
  void mapAt(uint64_t address, uint64_t bytes, uint64_t offset) const;

 private:
  File file_;
  uint64_t bytes_;
  uint64_t anchor_;  // A mapping of the whole, from which the others are duplicated.
};

}  // namespace rosehip::cpu::memory
