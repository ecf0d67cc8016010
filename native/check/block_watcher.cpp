#include "block_watcher.h"

#include <bit>

#include "cpu/kernel/executor.h"
#include "findings.h"

namespace rosehip::check {

void BlockWatcher::attach(Operation& operation, const cpu::abi::Context& context, uint32_t waveSize) {
  const auto sharedBase = reinterpret_cast<uintptr_t>(context.shared);
  if (operation_ == &operation && shared_->begin == sharedBase) return;
  beginOperation(operation);
  windows_ = {};
  arguments_ = context.arguments;
  waveSize_ = waveSize;
  moments_.warpBits = mark::kThread & ~mark::by(waveSize - 1);
  threadCount_ = operation.block[0] * operation.block[1] * operation.block[2];
  tick_ = tickLimit_ = 0;
  lastCovering_ = {};

  const uint64_t sharedBytes = context.dynamicSharedOffset + context.dynamicSharedBytes;
  if (shared_ && shared_->begin == sharedBase && shared_->bytes == sharedBytes) return;
  shared_ = std::make_unique<Region>(Region::Kind::kShared, Region::kAnyDevice, sharedBase, sharedBytes);
  shared_->startsUndefined = true;
}

void BlockWatcher::beginBlock(uint64_t block) {
  // A block follows the one before in the same chunk if it can, so that the table stays small.
  Tick start = 0;
  if (tick_ != 0 && block == block_ + 1) {
    TickChunk& chunk = chunkOf(tick_);
    const Tick chunkStart = tick_ - tick_ % TickChunk::kTicks;
    if (blockStart_ == chunkStart) chunk.ticksPerBlock = tick_ - chunkStart + 1;
    if (blockStart_ >= chunkStart && blockStart_ + 2 * chunk.ticksPerBlock <= chunkStart + TickChunk::kTicks) {
      start = blockStart_ + chunk.ticksPerBlock;
    }
  }
  block_ = block;
  tick_ = blockStart_ = start != 0 ? start : takeTicks(*operation_, owner_, block);
  now_ = moments_.blockStart = moments_.lastBarrier = mark::at(tick_);
  limitTicks(chunkOf(tick_).ticksPerBlock);

  threadsEnded_ = 0;
  barriers_ = Barriers(threadCount_);
  lanesMet_ = 0;
  if (std::exchange(hasOrders_, false)) orders_ = {};
  hasFencedSinceBarrier_ = false;
  fencedByBlock_ = acquiredByBlock_ = acquiredByAny_ = 0;
}

void BlockWatcher::limitTicks(Tick count) {
  tickLimit_ = tick_ + count;
  moments_.block = Period::between(blockStart_, tickLimit_);
  moments_.recent = Period::between(tick_, tickLimit_);
}

Tick BlockWatcher::nextTick() {
  if (++tick_ == tickLimit_) {
    tick_ = takeTicks(*operation_, owner_, block_);
    limitTicks(TickChunk::kTicks);
  }
  now_ = mark::at(tick_);
  switchTo(thread());
  return tick_;
}

void BlockWatcher::reopen(Window& window, abi::Site& site, uintptr_t variable, uintptr_t address, uint64_t bytes) {
  const Launch& launch = Launch::owning(arguments_);
  const auto isNearShared = [&](uintptr_t at) {
    return at - shared_->begin + kSharedMargin < cpu::abi::kSharedAreaBytes;
  };
  window = {};
  if (variable && (bytes > site.variableBytes || address - variable > site.variableBytes - bytes)) {
    return reportOutside(site, address - variable, bytes, site.variableBytes,
                         isNearShared(variable) ? abi::Space::kShared : abi::Space::kGlobal);
  }
  const bool isArgument = address - uintptr_t(arguments_) < launch.argumentBytes;
  if (isArgument || cpu::Executor::running()->isPrivate(reinterpret_cast<void*>(address))) return;

  if (shared_->holds(address, bytes)) {
    window = windowOn(*shared_, &site, tagOf(site));
    if (variable) {
      window.bytes = std::min(site.variableBytes, window.begin + window.bytes - variable);
      window.begin = variable;
    }
  } else if (isNearShared(variable ? variable : address)) {
    reportAccess("outOfBounds", tagOf(site), shared_.get(), address, bytes);
  } else {
    window = open(&site, tagOf(site), address, bytes);
  }
  if (!window.region || site.bytes % kWordBytes != 0) return;
  window.wordBytes = site.bytes;
  window.misaligned = std::max<uint32_t>(site.alignment, kWordBytes) - 1;
}

void BlockWatcher::reportOutside(abi::Site& site, int64_t offset, uint64_t bytes, uint64_t variableBytes,
                                 abi::Space space) const {
  static constexpr const char* kKinds[] = {"variable", "shared", "private"};
  const Mark access = stamp_ | tagOf(site);
  report({"outOfBounds", placeOf(access)}, [&] {
    const Json region = Json::object().set("kind", kKinds[int(space)]).set("bytes", variableBytes);
    Json json = Json::object().set("access", describeAccess(access)).set("bytes", bytes);
    return json.set("region", region).set("offset", offset);
  });
}

void BlockWatcher::beginPhase(abi::Site& site, uint64_t lanes, uint32_t firstThread) {
  moments_.lastBarrier = mark::at(nextTick());
  barriers_.beginNext(site, stamp_, lanes, firstThread);
  acquiredByBlock_ = acquiredByAny_;
  if (std::exchange(hasFencedSinceBarrier_, false)) fencedByBlock_ = mark::tickOf(moments_.lastBarrier);
}

void BlockWatcher::checkMask(NamedLanes named, uint64_t presentLanes) {
  const uint32_t lane = thread() % waveSize_, firstThread = thread() - lane;
  const uint64_t existing = ~uint64_t{0} >> (64 - std::min(waveSize_, threadCount_ - firstThread));
  if ((named.lanes & existing & ~presentLanes) == 0 && (named.lanes >> lane & 1)) return;
  const Mark mine = stamp_ | tagOf(*named.site);
  report({"wrongMask", placeOf(mine)}, [&] {
    Json json = Json::object().set("access", describeAccess(mine)).set("lane", lane);
    json.set("named", std::to_string(named.lanes & existing).c_str());
    return json.set("present", std::to_string(presentLanes).c_str());
  });
}

void BlockWatcher::leaveMeeting(NamedLanes named, uint64_t presentLanes) {
  if (named.site) checkMask(named, presentLanes);
  const uint32_t lane = thread() % waveSize_;
  if (lane == uint32_t(std::countr_zero(presentLanes))) meet(presentLanes, thread() - lane);  // It goes on first.
}

void BlockWatcher::meet(uint64_t lanes, uint32_t firstThread) {
  const Tick tick = nextTick();
  moments_.latestMeeting = now_;
  lastToMeet_ = firstThread;
  lanesMet_ = lanes;
  if ((lanes & (lanes + 1)) == 0 && !hasOrders_)
    return void(std::fill_n(&meetings_[firstThread], std::bit_width(lanes), tick));
  uint64_t acquired = 0;
  for (uint64_t left = lanes; left != 0; left &= left - 1) {
    meetings_[firstThread + std::countr_zero(left)] = tick;
    if (hasOrders_) acquired = std::max(acquired, orders_[firstThread + std::countr_zero(left)].acquired);
  }
  for (uint64_t left = lanes; left != 0 && acquired != 0; left &= left - 1) {
    orders_[firstThread + std::countr_zero(left)].acquired = acquired;
  }
}

void BlockWatcher::fence(bool isDeviceWide) {
  ThreadOrder& order = orders_[thread()];
  hasOrders_ = true;
  order.lastFence = nextTick();
  if (!isDeviceWide) return;
  order.lastDeviceFence = order.lastFence;
  fencedByBlock_ = mark::tickOf(moments_.lastBarrier);
  hasFencedSinceBarrier_ = true;
}

void BlockWatcher::releaseTo(const void* address) {
  if (!hasOrders_) return;
  ThreadOrder& order = orders_[thread()];
  const Tick warp = order.lastFence != 0 ? meetings_[thread()] : 0;
  if (const Tick latest = std::max({fencedByBlock_, warp, order.lastFence}); latest > order.lastPublished) {
    order.lastPublished = latest;
    const Publication made{tick_,           blockStart_, fencedByBlock_, warp, order.lastDeviceFence,
                           order.lastFence, 0,           thread()};
    order.published = operation_->publications->add(owner_, made);
  }
  const uint64_t time = std::max(order.published, acquiredTime());
  if (time != 0) releaseAt(address, time, *operation_);
}

void BlockWatcher::acquireFrom(const void* address) {
  const uint64_t time = acquireAt(address, *operation_);
  if (time <= acquiredTime()) return;
  hasOrders_ = true;
  orders_[thread()].acquired = time;
  acquiredByAny_ = std::max(acquiredByAny_, time);
}

bool BlockWatcher::isPublished(Mark earlier, Relation relation) {
  const uint64_t acquired = acquiredTime();
  if (acquired == 0) return false;
  // After a grid's barrier, long runs of accesses are covered by the same publication.
  const Tick tick = mark::tickOf(earlier);
  const uint32_t owner = chunkOf(tick).owner;
  const Publication& last = lastCovering_;
  if (owner == lastCoveringOwner_ && tick >= last.blockStart && tick < last.block && last.time <= acquired) return true;

  const auto found = operation_->publications->covering(earlier, acquired, relation == kSameBlock, waveSize_);
  if (!found) return false;
  lastCovering_ = *found;
  lastCoveringOwner_ = owner;
  return true;
}

}  // namespace rosehip::check
