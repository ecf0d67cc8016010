// A non-blocking CUDA stream. Its queue shares it with the graphs that last ran on it.
#pragma once
#include "../engine/engine.h"
#include "partitions.h"

namespace rosehip::cuda {

struct Stream {
  Stream(Device& device, const QueueOptions& options);
  Stream(const Stream&) = delete;
  ~Stream();

  // For a device that has just started, and is current.
  static void prepareDevice();
  static bool isAnyBusy();

  Device& device;
  std::shared_ptr<Partition> partition;  // Null for the whole device.
  api::Stream handle = nullptr;          // Null if the context has ended, which every use then reports.

  // It spares the driver questions about streams that had no work since they were last idle.
  enum class Activity { kIdle, kSubmitting, kUnknown };
  std::atomic<Activity> activity = Activity::kIdle;

 private:
  bool isBusy();
};

}  // namespace rosehip::cuda
