// A non-blocking CUDA stream. Its queue shares it with the graphs that last ran on it.
#pragma once
#include "../engine/engine.h"
#include "partitions.h"

namespace rosehip::cuda {

struct Stream {
  Stream(Device& device, const QueueOptions& options);
  Stream(const Stream&) = delete;
  ~Stream();

  Device& device;
  std::shared_ptr<Partition> partition;  // Null for the whole device.
  api::Stream handle = nullptr;
};

}  // namespace rosehip::cuda
