// CU masks as green contexts. CUDA hands out multiprocessors in small groups that it chooses itself,
// so a mask's bits say how many a stream gets, and which other masks it should keep clear of.
#pragma once
#include <list>
#include <span>

#include "device.h"

namespace rosehip::cuda {

class Partition {
 public:
  Partition(const Device& device, std::vector<bool> mask, std::vector<size_t> groups, api::ResourceSet resources);
  ~Partition();

  api::Context context() const { return context_; }
  api::Stream createStream(int priority);
  // Destroys the stream once its work has ended, since that work needs the green context.
  void retire(api::Stream stream);

 private:
  friend class Partitions;

  // Gives whether none is left.
  bool destroyFinishedStreams();

  const std::vector<bool> mask_;
  const std::vector<size_t> groups_;
  api::GreenContext green_ = nullptr;
  api::Context context_ = nullptr;
  std::mutex mutex_;
  std::vector<api::Stream> retired_;
};

class Partitions {
 public:
  explicit Partitions(Device& device) : device_(device) {}

  // Null if the mask leaves nothing out.
  std::shared_ptr<Partition> acquire(std::span<const uint32_t> cuMask);

 private:
  void splitDevice();
  std::vector<size_t> chooseGroups(const std::vector<bool>& mask) const;
  bool crowdsOthers(const Partition& partition) const;
  void releaseUnused();

  Device& device_;
  std::mutex mutex_;
  std::vector<api::DeviceResource> groups_;
  std::list<std::shared_ptr<Partition>> cache_;  // The last used comes first.
};

}  // namespace rosehip::cuda
