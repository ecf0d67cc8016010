#include "accessor.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "checked_memory.h"
#include "findings.h"
#include "word_runs.h"

namespace rosehip::check {
namespace {

std::atomic<uint32_t> accessorsMade{0};

uintptr_t firstByteOfBoth(const Window& window, Cell cell, Mark earlier, Mark mine) {
  return window.addressOf(cell) + __builtin_ctzll(earlier & mine & mark::kBytes);
}

// Calls visit(cell, the bytes of it that are touched), but for the words that `WordRuns` can deal with.
template <class Visit>
void forEachWord(Accessor& accessor, const Window& window, uintptr_t address, uint64_t bytes, bool& hasSkipped,
                 Visit visit) {
  const bool mayRun = !(window.tag & mark::kAtomic);
  for (const uintptr_t end = address + bytes; address < end;) {
    const uint64_t skipped = address % kWordBytes, reach = std::min(end - address + skipped, kWordBytes);
    if (mayRun && end - address >= kGroupBytes && address % kGroupBytes == 0) {
      const uint64_t done = tryRunOfOneThread(accessor, window, address, end - address);
      hasSkipped |= done != 0;
      address += done;
      if (done != 0) continue;
    }
    visit(window.cellAt(address), (mark::kBytes << skipped) & (mark::kBytes >> (kWordBytes - reach)));
    address += reach - skipped;
  }
}

// A host access to memory of its own, or a copy's, is no concern of ours.
std::string_view faultOutsideRegions(const Operation& operation, uintptr_t address) {
  if (operation.kind != Operation::Kind::kKernel) return {};
  constexpr uintptr_t kPageBytes = 4096;
  unsigned char isResident;
  const bool isMapped = mincore(reinterpret_cast<void*>(address / kPageBytes * kPageBytes), 1, &isResident) == 0;
  return isMapped ? "pageable" : "wild";
}

std::string_view faultOfSide(const Operation& operation, const Region& region) {
  if (region.isOnHost()) return {};
  if (operation.runsOnHost()) return "hostTouchesDevice";
  const bool isForeign = region.device != operation.device && region.device != Region::kAnyDevice;
  const bool isKernel = operation.kind == Operation::Kind::kKernel;
  return isKernel && isForeign && !hasPeerAccess(operation.device, region.device) ? "noPeerAccess" : "";
}

}  // namespace

Window windowOn(Region& region, const void* key, Mark tag) {
  const Cell first = region.shadow.cellAt(region.begin);
  return {
      .key = key,
      .begin = region.begin,
      .bytes = region.bytes,
      .region = region.kind == Region::Kind::kConstant ? nullptr : &region,
      .cells = uintptr_t(first.at) - region.begin / kWordBytes * sizeof(Mark),
      .plane = first.plane,
      .tag = tag,
      .isShared = region.kind == Region::Kind::kShared,
      .mayBeUndefined = region.startsUndefined || region.isPoisoned,
  };
}

Accessor::Accessor() : owner_(++accessorsMade) {}

void Accessor::beginOperation(Operation& operation) {
  operation_ = &operation;
  before_ = notBefore_ = {};
  moments_ = {};
}

void Accessor::beginSerial(Operation& operation) {
  if (operation_ == &operation) return;
  beginOperation(operation);
  const Tick tick = takeTicks(operation, owner_, 0);
  stamp_ = moments_.blockStart = mark::at(tick);
  moments_.lastBarrier = mark::at(tick + 1);
  moments_.block = moments_.recent = Period::between(tick, tick + 1);
}

Window Accessor::open(const void* key, Mark tag, uintptr_t address, uint64_t bytes) {
  const auto [region, isFreed, gapBegin, gapEnd] = regions().find(address, stamp_ | tag);
  if (!region) {
    const std::string_view fault = faultOutsideRegions(*operation_, address);
    if (!fault.empty()) reportAccess(fault, tag, nullptr, address, bytes);
    return {key, gapBegin, gapEnd - gapBegin};
  }
  if (isFreed || !region->holds(address, bytes)) {
    reportAccess(isFreed ? "afterFree" : "outOfBounds", tag, region, address, bytes);
    return {};
  }
  if (const std::string_view fault = faultOfSide(*operation_, *region); !fault.empty()) {
    reportAccess(fault, tag, region, address, bytes);
    if (operation_->runsOnHost()) return {key, region->begin, region->bytes};
  }
  if (const Mark allocation = region->allocatedAt; allocation != 0 && region->kind != Region::Kind::kDeviceHeap) {
    if (relationTo({}, allocation) != kOrdered) reportRace("race", allocation, stamp_ | tag, *region, address);
  }
  // Any thread of a running kernel may free a block of the heap, so no window on one may be kept.
  return windowOn(*region, region->kind == Region::Kind::kDeviceHeap ? nullptr : key, tag);
}

bool Accessor::read(const Window& window, uintptr_t address, uint64_t bytes) {
  bool isAnyDefined = false;
  forEachWord(*this, window, address, bytes, isAnyDefined, [&](Cell cell, Mark touched) {
    const Mark mine = stamp_ | window.tag | touched;
    const bool isDone = window.isShared ? tryToRead<true>(window, cell, mine) : tryToRead<false>(window, cell, mine);
    isAnyDefined |= isDone || readWord(window, cell, mine);
  });
  return isAnyDefined;
}

void Accessor::write(const Window& window, uintptr_t address, uint64_t bytes, const Stored* stored) {
  bool hasSkipped = false;
  forEachWord(*this, window, address, bytes, hasSkipped, [&](Cell cell, Mark touched) {
    const Mark mine = stamp_ | window.tag | touched;
    const bool isDone = window.isShared ? tryToWrite<true>(window, cell, mine) : tryToWrite<false>(window, cell, mine);
    if (!isDone) writeWord(window, cell, mine, stored);
  });
}

bool Accessor::atomic(const Window& window, uintptr_t address, uint64_t bytes) {
  bool isAnyDefined = false;
  forEachWord(*this, window, address, bytes, isAnyDefined, [&](Cell cell, Mark touched) {
    isAnyDefined |= atomicWord(window, cell, stamp_ | window.tag | touched);
  });
  return isAnyDefined;
}

bool Accessor::readWord(const Window& window, Cell cell, Mark mine) {
  const Mark written = loadMark(cell.write()), first = loadMark(cell.read());
  if (relationTo(window, written) != kOrdered) check(window, cell, written, mine);
  const Relation relation = relationTo(window, first);
  if (first & mark::kWrites) {
    checkReaders(window, cell, mine);
    // This read is about to take the atomic write's place.
    if (relation == kOrdered && !window.isShared)
      storeMark(cell.write(), first & ~mark::kReaderFlags);
  }
  window.isShared ? addReader<true>(cell, first, relation, mine)
                  : addReader<false>(cell, first, relation, mine);
  return window.isShared ? isDefined<true>(written) : isDefined<false>(written);
}

void Accessor::writeWord(const Window& window, Cell cell, Mark mine, const Stored* stored) {
  const Mark written = loadMark(cell.write());
  if ((written & mine & mark::kBytes) && relationTo(window, written) != kOrdered) {
    if (stored && isRedundant(window, cell, written, mine, *stored)) return;
    check(window, cell, written, mine);
  }
  if (loadMark(cell.read()) != 0) checkReaders(window, cell, mine);
  if ((mine & mark::kBytes) == mark::kBytes) storeMark(cell.read(), 0);
  storeMark(cell.write(), mine);
}

// Atomics count as readers, so that the plain write before them is still there for the next to check.
bool Accessor::atomicWord(const Window& window, Cell cell, Mark mine) {
  const Mark written = loadMark(cell.write()), first = loadMark(cell.read());
  const bool wasDefined = window.isShared ? isDefined<true>(written) : isDefined<false>(written);
  if (relationTo(window, written) != kOrdered) check(window, cell, written, mine);
  if (mine & mark::kWrites) {
    checkReaders(window, cell, mine);
    if (!wasDefined) storeMark(cell.write(), mine & ~mark::kBytes);
  }
  const Relation relation = relationTo(window, first);
  if (relation >= kSameOperation && ((first | mine) & mark::kWrites) && (first & mark::kAtomic)) {
    const Mark asPlain = first & ~mark::kAtomic;
    if ((isBlockWide(first) || isBlockWide(mine)) && conflicts(asPlain, mine)) {
      reportRace("race", first, mine, *window.region, firstByteOfBoth(window, cell, first, mine));
    }
  }
  if (window.isShared) {
    addReader<true>(cell, first, relation, mine);
  } else if (relation != kOrdered || (mine & mark::kWrites) || !(first & mark::kWrites)) {
    addReader<false>(cell, first, relation, mine);  // A poll must not hide the atomic write that it saw.
  }
  return wasDefined;
}

Accessor::Relation Accessor::relationTo(const Window& window, Mark earlier) {
  if (window.isShared) return relationInBlock(earlier, stamp_);
  Period past;
  const Relation relation = knownRelation<false>(earlier, stamp_, past);
  return relation == kOtherOperation ? relationToOperation(&operationOf(earlier)) : relation;
}

Accessor::Relation Accessor::relationToOperation(const Operation* other) {
  const size_t slot = slotFor(other);
  if (notBefore_[slot] == other) return kOtherOperation;
  const bool isBefore = happensBefore(*other, *operation_);
  (isBefore ? before_ : notBefore_)[slot] = other;
  return isBefore ? kOrdered : kOtherOperation;
}

void Accessor::checkReaders(const Window& window, Cell cell, Mark mine) {
  const Mark first = loadMark(cell.read());
  const Mark second = first & mark::kHasSecond ? loadMark(cell.secondRead()) : 0;
  for (const Mark reader : {first, second}) {
    if (!((reader | mine) & mark::kWrites) || (reader & mine & mark::kAtomic)) continue;
    if (relationTo(window, reader) != kOrdered) check(window, cell, reader & ~mark::kRedundant, mine);
  }
}

// Threads of one kernel that all store the same value race only on paper.
bool Accessor::isRedundant(const Window& window, Cell cell, Mark written, Mark mine, const Stored& stored) {
  if (&operationOf(written) != operation_ || !conflicts(written, mine)) return false;
  const auto isStored = [&] { return std::memcmp(stored.replaced, &stored.firstBytes, stored.count) == 0; };
  // Another core may have made its mark, but not yet its store.
  const bool isElsewhere = chunkOf(mark::tickOf(written)).owner != owner_;
  for (int naps = 0; !isStored(); naps++) {
    if (!isElsewhere || naps == 100 || repeatsOf({"race", placeOf(written), placeOf(mine)})) return false;
    usleep(1000);
  }
  reportRace("sameValue", written, mine, *window.region, firstByteOfBoth(window, cell, written, mine));
  storeMark(cell.write(), mine | mark::kRedundant);
  return true;
}

// For an access that no barrier or stream was known to order before this one.
bool Accessor::conflicts(Mark earlier, Mark mine) {
  if (!(earlier & mine & mark::kBytes) || (earlier & mine & mark::kAtomic)) return false;
  const Operation& other = operationOf(earlier);
  if (&other == operation_) {
    if (operation_->kind != Operation::Kind::kKernel) return false;
    const bool isSameBlock = earlier >= moments_.blockStart && chunkOf(mark::tickOf(earlier)).owner == owner_;
    return !isPublished(earlier, isSameBlock ? kSameBlock : kSameOperation);
  }
  notBefore_[slotFor(&other)] = nullptr;  // A wait or an atomic may have ordered it since.
  return relationToOperation(&other) != kOrdered && !signalsHost(earlier, mine);
}

void Accessor::check(const Window& window, Cell cell, Mark earlier, Mark mine) {
  if ((earlier & mark::kRedundant) && !(mine & mark::kWrites) && &operationOf(earlier) == operation_) return;
  if (!conflicts(earlier, mine)) return;
  reportRace("race", earlier, mine, *window.region, firstByteOfBoth(window, cell, earlier, mine));
}

// A kernel and the host may pass a flag through volatile or system-wide accesses. The reader then follows the writer.
bool Accessor::signalsHost(Mark earlier, Mark mine) {
  const auto isFlag = [](Mark mark) {
    const bool isValueCommand = operationOf(mark).kind == Operation::Kind::kWriteValue;
    return isValueCommand || (siteNumbered(mark::siteOf(mark)).flags & abi::kSystemWide) != 0;
  };
  Operation& other = operationOf(earlier);
  if (!(other.runsOnHost() && isFlag(mine)) && !(operation_->runsOnHost() && isFlag(earlier))) return false;
  if (mine & mark::kWrites) acquire(other, *operation_);
  if (earlier & mark::kWrites) acquire(*operation_, other);
  return true;
}

void Accessor::reportAccess(std::string_view kind, Mark tag, const Region* region, uintptr_t address,
                            uint64_t bytes) const {
  report({kind, placeOf(stamp_ | tag)}, [&] {
    Json json = Json::object().set("access", describeAccess(stamp_ | tag)).set("bytes", bytes);
    if (region) json.set("region", describeRegion(*region)).set("offset", int64_t(address - region->begin));
    char text[24];
    snprintf(text, sizeof text, "0x%zx", address);
    return json.set("address", text);
  });
}

void reportRace(std::string_view kind, Mark earlier, Mark later, const Region& region, uintptr_t address) {
  report({kind, placeOf(earlier), placeOf(later)}, [&] {
    Json json = Json::object().set("access", describeAccess(later)).set("earlier", describeAccess(earlier));
    json.set("region", describeRegion(region)).set("offset", address - region.begin);
    return json.set("isOneOperation", &operationOf(earlier) == &operationOf(later));
  });
}

}  // namespace rosehip::check
