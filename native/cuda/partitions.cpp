#include "partitions.h"

#include <algorithm>
#include <numeric>

#include "../engine/engine.h"
#include "errors.h"

namespace rosehip::cuda {

namespace {

// A green context takes a millisecond to make, so a few are kept when their streams have gone.
constexpr size_t kUnusedPartitionsKept = 8;

bool overlap(const std::vector<bool>& first, const std::vector<bool>& second) {
  for (size_t unit = 0; unit < first.size(); unit++) {
    if (first[unit] && second[unit]) return true;
  }
  return false;
}

bool isInUse(const std::shared_ptr<Partition>& cached) { return cached.use_count() > 1; }

}  // namespace

Partition::Partition(const Device& device, std::vector<bool> mask, std::vector<size_t> groups,
                     api::ResourceSet resources)
    : mask_(std::move(mask)), groups_(std::move(groups)) {
  driver().createGreenContext(&green_, resources, device.handle(), api::kGreenDefaultStream);
  driver().contextOfGreen(&context_, green_);
}

Partition::~Partition() {
  destroyFinishedStreams();
  driver().destroyGreenContext.attempt(green_);
}

api::Stream Partition::createStream(int priority) {
  destroyFinishedStreams();
  api::Stream stream = nullptr;
  driver().createGreenStream(&stream, green_, api::kStreamNonBlocking, priority);
  return stream;
}

void Partition::retire(api::Stream stream) {
  const std::lock_guard lock(mutex_);
  retired_.push_back(stream);
}

bool Partition::destroyFinishedStreams() {
  const std::lock_guard lock(mutex_);
  std::erase_if(retired_, [](api::Stream stream) {
    if (driver().queryStream.attempt(stream) == api::kNotReady) return false;
    driver().destroyStream.attempt(stream);
    return true;
  });
  return retired_.empty();
}

std::shared_ptr<Partition> Partitions::acquire(std::span<const uint32_t> cuMask) {
  std::vector<bool> mask(device_.attribute(api::kMultiprocessorCount));
  for (size_t unit = 0; unit < std::min(mask.size(), cuMask.size() * 32); unit++) {
    mask[unit] = cuMask[unit / 32] >> (unit % 32) & 1;
  }
  if (std::ranges::count(mask, false) == 0) return nullptr;

  const std::lock_guard lock(mutex_);
  if (groups_.empty()) splitDevice();
  const auto cached = std::ranges::find_if(cache_, [&](const auto& partition) {
    return partition->mask_ == mask && (isInUse(partition) || !crowdsOthers(*partition));
  });
  if (cached != cache_.end()) {
    cache_.splice(cache_.begin(), cache_, cached);
    return cache_.front();
  }

  releaseUnused();
  std::vector<size_t> chosen = chooseGroups(mask);
  std::vector<api::DeviceResource> resources;
  for (const size_t group : chosen) resources.push_back(groups_[group]);
  api::ResourceSet joined = nullptr;
  driver().joinResources(&joined, resources.data(), resources.size());
  return cache_.emplace_front(std::make_shared<Partition>(device_, std::move(mask), std::move(chosen), joined));
}

void Partitions::splitDevice() {
  if (!driver().createGreenStream.exists()) {
    throw EngineError(hipErrorNotSupported, "a CU mask needs green contexts, which came with NVIDIA's driver 555");
  }
  api::DeviceResource whole{}, rest{};
  driver().deviceResource(device_.handle(), &whole, api::kMultiprocessorResource);
  std::vector<api::DeviceResource> groups(whole.multiprocessors);
  unsigned count = groups.size();
  // HIP has no clusters, and groups are smaller without them.
  if (driver().splitResource.attempt(groups.data(), &count, &whole, &rest, api::kSplitIgnoringClusters, 1) != 0) {
    count = groups.size();
    driver().splitResource(groups.data(), &count, &whole, &rest, 0, 1);
  }
  groups.resize(count);
  if (rest.multiprocessors != 0) groups.push_back(rest);
  groups_ = std::move(groups);
}

// Takes first the groups that disjoint masks use least, and of those the ones that the mask's bits name.
std::vector<size_t> Partitions::chooseGroups(const std::vector<bool>& mask) const {
  struct Cost {
    int rivals = 0, bitsNotNamed = 0;
    auto operator<=>(const Cost&) const = default;
  };
  std::vector<Cost> costs(groups_.size());
  for (size_t group = 0, unit = 0; group < groups_.size(); group++) {
    for (unsigned member = 0; member < groups_[group].multiprocessors; member++, unit++) {
      costs[group].bitsNotNamed += unit >= mask.size() || !mask[unit];
    }
  }
  for (const auto& other : cache_) {
    if (!isInUse(other) || overlap(mask, other->mask_)) continue;
    for (const size_t group : other->groups_) costs[group].rivals++;
  }

  std::vector<size_t> order(groups_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t group) { return std::pair(costs[group], group); });
  size_t taken = 0;
  for (auto missing = std::ranges::count(mask, true); missing > 0 && taken < order.size(); taken++) {
    missing -= groups_[order[taken]].multiprocessors;
  }
  order.resize(taken);
  std::ranges::sort(order);
  return order;
}

bool Partitions::crowdsOthers(const Partition& partition) const {
  return std::ranges::any_of(cache_, [&](const auto& other) {
    return isInUse(other) && !overlap(partition.mask_, other->mask_) &&
           std::ranges::find_first_of(partition.groups_, other->groups_) != partition.groups_.end();
  });
}

void Partitions::releaseUnused() {
  size_t unused = 0;
  cache_.remove_if([&](const auto& partition) {
    return !isInUse(partition) && ++unused > kUnusedPartitionsKept && partition->destroyFinishedStreams();
  });
}

}  // namespace rosehip::cuda
