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
struct alignas(64) Window {
  const void* key = nullptr;
  uintptr_t begin = 0;
  uint64_t bytes = 0;
  Region* region = nullptr;  // Null if there is nothing to record.
  uintptr_t cells = 0;       // Where the cell of address zero would be.
  uintptr_t seconds = 0;     // Likewise for second readers.
  Mark tag = 0;              // The site and the kind of access.
  bool isShared = false, mayBeUndefined = false;

  bool admits(const void* wanted, uintptr_t address, uint64_t count) const {
    return key == wanted && address - begin < bytes && address - begin + count <= bytes;
  }
  Cell& cellAt(uintptr_t address) const {
    return *reinterpret_cast<Cell*>(cells + address / kWordBytes * sizeof(Cell));
  }
  Mark& secondReader(const Cell& cell) const {
    return *reinterpret_cast<Mark*>(seconds +
                                    (reinterpret_cast<uintptr_t>(&cell) - cells) / sizeof(Cell) * sizeof(Mark));
  }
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

  // These take a window that has a region. A read gives false if none of the bytes has been written.
  bool read(const Window& window, uintptr_t address, uint64_t bytes);
  void write(const Window& window, uintptr_t address, uint64_t bytes, std::optional<uint64_t> firstBytes = {});
  bool atomic(const Window& window, uintptr_t address, uint64_t bytes);

  // The common case of those, for a whole word. If there is more to it, they do nothing and give false.
  template <bool kShared>
  bool tryToRead(const Window& window, Cell& cell);
  template <bool kShared>
  bool tryToWrite(const Window& window, Cell& cell);

  void reportAccess(std::string_view kind, Mark tag, const Region* region, uintptr_t address, uint64_t bytes) const;

 protected:
  static constexpr uint32_t kMostThreads = 1024;
  enum Relation { kOrdered, kSameWarp, kSameBlock, kSameOperation, kOtherOperation };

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
  static size_t slotFor(const Operation* operation) { return uintptr_t(operation) * 0x9e3779b97f4a7c15 >> 59; }

  // Gives kOtherOperation for an operation that may yet turn out to be ordered.
  template <bool kShared>
  Relation knownRelation(Mark earlier) const;
  Relation relationTo(const Window& window, Mark earlier);
  Relation relationInBlock(Mark earlier) const;
  Relation relationToOperation(const Operation* other);
  template <bool kShared>
  bool isDefined(Mark written) const;
  template <bool kShared>
  void addReader(const Window& window, Cell& cell, Mark first, Relation relation, Mark mine);

  bool readWord(const Window& window, Cell& cell, Mark mine);
  void writeWord(const Window& window, Cell& cell, Mark mine, uintptr_t address, uint64_t bytes,
                 std::optional<uint64_t> firstBytes);
  bool atomicWord(const Window& window, Cell& cell, Mark mine);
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

// What follows runs for every access, so it calls nothing and leaves all that is rare to the .cpp file.

[[gnu::always_inline]] inline Accessor::Relation Accessor::relationInBlock(Mark earlier) const {
  const Tick tick = mark::tickOf(earlier);
  if (tick < lastBarrier_) return kOrdered;
  const uint32_t other = mark::threadOf(earlier), self = mark::threadOf(stamp_);
  if (other == self) return kOrdered;
  if ((other ^ self) >= waveSize_) return kSameBlock;
  return tick < lastMeeting_[self] && tick < lastMeeting_[other] ? kOrdered : kSameWarp;
}

template <bool kShared>
[[gnu::always_inline]] inline Accessor::Relation Accessor::knownRelation(Mark earlier) const {
  if (kShared) return relationInBlock(earlier);  // What earlier blocks left is older than the last barrier.
  if (earlier == 0) return kOrdered;
  const TickChunk& chunk = chunkOf(mark::tickOf(earlier));
  if (chunk.operation != operation_) {
    return before_[slotFor(chunk.operation)] == chunk.operation ? kOrdered : kOtherOperation;
  }
  return mark::tickOf(earlier) >= blockStart_ && chunk.owner == owner_ ? relationInBlock(earlier) : kSameOperation;
}

template <bool kShared>
[[gnu::always_inline]] inline bool Accessor::isDefined(Mark written) const {
  return kShared ? mark::tickOf(written) >= blockStart_ : written != 0 && !(written & mark::kUndefined);
}

// Of many readers, keeps two that are as far apart as can be. After that, the word is only read.
template <bool kShared>
[[gnu::always_inline]] inline void Accessor::addReader(const Window& window, Cell& cell, Mark first, Relation relation,
                                                       Mark mine) {
  if (relation == kOrdered) return storeMark(cell.read, mine | (first & mark::kHasSecond));
  if (relation != kOtherOperation && (first & mark::kSecondIsFar)) return;
  storeMark(window.secondReader(cell), mine);
  const bool isFar = relation >= (kShared ? kSameBlock : kSameOperation);
  storeMark(cell.read, first | mark::kHasSecond | (isFar ? mark::kSecondIsFar : 0));
}

template <bool kShared>
[[gnu::always_inline]] inline bool Accessor::tryToRead(const Window& window, Cell& cell) {
  const Mark written = loadMark(cell.write), first = loadMark(cell.read);
  if (knownRelation<kShared>(written) != kOrdered || (first & mark::kWrites)) return false;
  if (!isDefined<kShared>(written) && window.mayBeUndefined) return false;
  const Relation relation = knownRelation<kShared>(first);
  if (relation == kOtherOperation) return false;
  addReader<kShared>(window, cell, first, relation, stamp_ | window.tag | mark::kBytes);
  return true;
}

template <bool kShared>
[[gnu::always_inline]] inline bool Accessor::tryToWrite(const Window& window, Cell& cell) {
  const Mark written = loadMark(cell.write), first = loadMark(cell.read);
  if (knownRelation<kShared>(written) != kOrdered || knownRelation<kShared>(first) != kOrdered) return false;
  if ((first & mark::kHasSecond) && knownRelation<kShared>(loadMark(window.secondReader(cell))) != kOrdered)
    return false;
  storeMark(cell.read, 0);
  storeMark(cell.write, stamp_ | window.tag | mark::kBytes);
  return true;
}

}  // namespace rosehip::check
