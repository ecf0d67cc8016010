#include "stream.h"

#include <algorithm>

namespace rosehip::cuda {

namespace {

// CUDA's priorities rise as their numbers fall, and its default is the lowest.
int streamPriority(int hipPriority) {
  int lowest = 0, highest = 0;
  driver().priorityRange(&lowest, &highest);
  if (hipPriority == 0) return std::max(lowest - 1, highest);
  return hipPriority < 0 ? highest : lowest;
}

}  // namespace

Stream::Stream(Device& device, const QueueOptions& options) : device(device) {
  device.makeCurrent();
  const int priority = streamPriority(options.priority);
  if (!options.cuMask.empty()) partition = device.partitions().acquire(options.cuMask);
  if (partition) {
    handle = partition->createStream(priority);
  } else {
    driver().createStream(&handle, api::kStreamNonBlocking, priority);
  }
}

Stream::~Stream() {
  if (partition) {
    partition->retire(handle);
  } else {
    driver().destroyStream.attempt(handle);
  }
}

}  // namespace rosehip::cuda
