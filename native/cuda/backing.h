// Physical memory for virtual addresses. HIP may map the start of a backing, and CUDA only the whole of an
// allocation, so a backing is cut into several allocations where a mapping needs that.
#pragma once
#include <map>
#include <mutex>
#include <vector>

#include "device.h"

namespace rosehip::cuda {

class Backings {
 public:
  static uint64_t granularity(const Device& device);

  uint64_t create(Device& device, uint64_t bytes, bool shareable);
  uint64_t import(int descriptor);
  int exportDescriptor(uint64_t backing);
  void release(uint64_t backing);

  void map(uint64_t address, uint64_t bytes, uint64_t backing);
  void unmap(uint64_t address, uint64_t bytes);

 private:
  struct Backing;

  std::mutex mutex_;
  std::map<uint64_t, Backing*> mappedAt_;
};

}  // namespace rosehip::cuda
