// Checks the accesses of one operation, on one thread, against shadow memory, and records them there.
//
// A word keeps its last plain write and up to two later reads or atomics, from different threads.
// That is enough: a write races with one of two threads at least, since it can follow only its own.
#pragma once
#include <array>
#include <optional>

#include "regions.h"

namespace rosehip::check {

// Where one place in the code last went, so that its next access needs no search.
struct Window {
  const void* key = nullptr;
  uintptr_t begin = 0;
  uint64_t bytes = 0;
  Region* region = nullptr;  // Null if there is nothing to record.
  uintptr_t cells = 0;       // Where the cell of address zero would be.
  Mark tag = 0;              // The site and the kind of access.
  bool isShared = false;

  bool admits(const void* wanted, uintptr_t address, uint64_t count) const {
    return key == wanted && address - begin < bytes && address - begin + count <= bytes;
  }
  Cell& cellAt(uintptr_t address) const { return *reinterpret_cast<Cell*>(cells + address / kWordBytes * sizeof(Cell)); }
};

Window windowOn(Region& region, const void* key, Mark tag);

class Accessor {
 public:
  Accessor();
  virtual ~Accessor() = default;

  // For an operation that is not a kernel, and so has one thread.
  void beginSerial(Operation& operation);
  Mark stamp() const { return stamp_; }

  // Finds what lies at the address, and reports an access that is wrong in itself.
  Window open(const void* key, Mark tag, uintptr_t address, uint64_t bytes);

  // These take a window that has a region. A read gives whether any of the bytes had been written.
  template <bool kShared>
  bool read(const Window& window, uintptr_t address, uint64_t bytes);
  template <bool kShared>
  void write(const Window& window, uintptr_t address, uint64_t bytes, std::optional<uint64_t> firstBytes = {});
  bool atomic(const Window& window, uintptr_t address, uint64_t bytes);

  void reportAccess(std::string_view kind, Mark tag, const Region* region, uintptr_t address, uint64_t bytes) const;

 protected:
  static constexpr uint32_t kMostThreads = 1024;
  enum Relation { kOrdered, kSameBlock, kSameOperation, kOtherOperation };

  void beginOperation(Operation& operation);
  // Whether fences and atomics order an access of the same kernel before this thread's.
  virtual bool isPublished(Mark, Relation) { return false; }

  Operation* operation_ = nullptr;
  const uint32_t owner_;
  Mark stamp_ = 0;  // The tick and the thread.
  Tick blockStart_ = 0, lastBarrier_ = 0;
  uint32_t waveSize_ = 32;
  Tick* lastMeeting_ = nullptr;  // By thread: its latest warp operation.

 private:
  template <class Visit>
  static void forEachWord(const Window& window, uintptr_t address, uint64_t bytes, Visit visit);
  static size_t slotFor(const Operation* operation) { return uintptr_t(operation) * 0x9e3779b97f4a7c15 >> 59; }

  template <bool kShared>
  Relation relationTo(Mark earlier);
  Relation relationInBlock(Mark earlier) const;
  Relation relationToOperation(const Operation* other);
  template <bool kShared>
  bool isDefined(Mark written) const;
  template <bool kShared>
  bool readWord(const Window& window, Cell& cell, Mark mine);

  void addReader(const Window& window, Cell& cell, Mark first, Relation relation, Mark mine);
  void checkAtomics(const Window& window, Cell& cell, Mark first, Relation relation, Mark mine);
  void checkReaders(const Window& window, Cell& cell, Mark mine);
  bool isRedundant(const Window& window, Cell& cell, Mark written, Mark mine, uintptr_t address, uint64_t bytes,
                   uint64_t firstBytes);
  bool conflicts(Mark earlier, Mark mine);
  void check(const Window& window, Cell& cell, Mark earlier, Mark mine);
  bool signalsHost(Mark earlier, Mark mine);

  // The operations that were last found to be before this one, and not to be.
  std::array<const Operation*, 32> before_{}, notBefore_{};
};

void reportRace(std::string_view kind, Mark earlier, Mark later, const Region& region, uintptr_t address);

template <class Visit>
[[gnu::always_inline]] inline void Accessor::forEachWord(const Window& window, uintptr_t address, uint64_t bytes,
                                                         Visit visit) {
  Cell* cell = &window.cellAt(address);
  uint64_t skipped = address % kWordBytes, left = bytes + skipped;
  for (; left > kWordBytes; left -= kWordBytes, skipped = 0) visit(*cell++, mark::kBytes << skipped & mark::kBytes);
  visit(*cell, (mark::kBytes << skipped) & (mark::kBytes >> (kWordBytes - left)));
}

[[gnu::always_inline]] inline Accessor::Relation Accessor::relationInBlock(Mark earlier) const {
  const Tick tick = mark::tickOf(earlier);
  if (tick < lastBarrier_) return kOrdered;
  const uint32_t other = mark::threadOf(earlier), self = mark::threadOf(stamp_);
  if (other == self) return kOrdered;
  const bool haveMet = (other ^ self) < waveSize_ && tick < lastMeeting_[self] && tick < lastMeeting_[other];
  return haveMet ? kOrdered : kSameBlock;
}

template <bool kShared>
[[gnu::always_inline]] inline Accessor::Relation Accessor::relationTo(Mark earlier) {
  if (kShared) return relationInBlock(earlier);  // What earlier blocks left is older than the last barrier.
  if (earlier == 0) return kOrdered;
  const TickChunk& chunk = chunkOf(mark::tickOf(earlier));
  if (chunk.operation != operation_) {
    return before_[slotFor(chunk.operation)] == chunk.operation ? kOrdered : relationToOperation(chunk.operation);
  }
  return mark::tickOf(earlier) >= blockStart_ && chunk.owner == owner_ ? relationInBlock(earlier) : kSameOperation;
}

template <bool kShared>
[[gnu::always_inline]] inline bool Accessor::isDefined(Mark written) const {
  return kShared ? mark::tickOf(written) >= blockStart_ : written != 0 && !(written & mark::kUndefined);
}

// Of many readers, keeps two that are as far apart as can be. After that, the word is only read.
[[gnu::always_inline]] inline void Accessor::addReader(const Window& window, Cell& cell, Mark first, Relation relation,
                                                       Mark mine) {
  if (relation == kOrdered) return storeMark(cell.read, mine | (first & mark::kHasSecond));
  if (relation != kOtherOperation && (first & mark::kSecondIsFar)) return;
  storeMark(window.region->shadow.secondReader(&cell), mine);
  storeMark(cell.read, first | mark::kHasSecond | (relation == kSameBlock ? 0 : mark::kSecondIsFar));
}

template <bool kShared>
[[gnu::always_inline]] inline bool Accessor::readWord(const Window& window, Cell& cell, Mark mine) {
  const Mark written = loadMark(cell.write), first = loadMark(cell.read);
  if (relationTo<kShared>(written) != kOrdered) [[unlikely]] check(window, cell, written, mine);

  const Relation relation = relationTo<kShared>(first);
  if (first & mark::kWrites) [[unlikely]] checkAtomics(window, cell, first, relation, mine);
  addReader(window, cell, first, relation, mine);
  return isDefined<kShared>(written);
}

template <bool kShared>
[[gnu::always_inline]] inline bool Accessor::read(const Window& window, uintptr_t address, uint64_t bytes) {
  bool isAnyDefined = false;
  const Mark mine = stamp_ | window.tag;
  forEachWord(window, address, bytes, [&](Cell& cell, Mark touched) __attribute__((always_inline)) {
    isAnyDefined |= readWord<kShared>(window, cell, mine | touched);
  });
  return isAnyDefined;
}

template <bool kShared>
[[gnu::always_inline]] inline void Accessor::write(const Window& window, uintptr_t address, uint64_t bytes,
                                                   std::optional<uint64_t> firstBytes) {
  forEachWord(window, address, bytes, [&](Cell& cell, Mark touched) __attribute__((always_inline)) {
    const Mark mine = stamp_ | window.tag | touched;
    const Mark written = loadMark(cell.write), first = loadMark(cell.read);
    if (relationTo<kShared>(written) != kOrdered) [[unlikely]] {
      if (firstBytes && isRedundant(window, cell, written, mine, address, bytes, *firstBytes)) return;
      check(window, cell, written, mine);
    }
    if ((first & mark::kHasSecond) || relationTo<kShared>(first) != kOrdered) checkReaders(window, cell, mine);
    if (touched == mark::kBytes) storeMark(cell.read, 0);
    storeMark(cell.write, mine);
  });
}

}  // namespace rosehip::check
