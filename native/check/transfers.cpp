#include "transfers.h"

#include <mutex>

#include "accessor.h"

namespace rosehip::check {
namespace {

class Side {
 public:
  Side(Accessor& accessor, Mark tag) : accessor_(accessor), tag_(tag) {}

  // Gives the window if it holds the whole row.
  const Window* touch(uintptr_t address, uint64_t bytes) {
    if (bytes == 0) return nullptr;
    // Neighbouring mappings of virtual memory are regions of their own.
    for (uint64_t done = 0, count; done < bytes; done += count) {
      if (!window_.admits(this, address + done, 1)) window_ = accessor_.open(this, tag_, address + done, 1);
      if (window_.bytes == 0) return nullptr;
      count = std::min(bytes - done, window_.begin + window_.bytes - address - done);
      if (!window_.region) continue;
      tag_ & mark::kWrites ? accessor_.write(window_, address + done, count) : read(address + done, count);
    }
    return window_.region && window_.region->holds(address, bytes) ? &window_ : nullptr;
  }

 private:
  void read(uintptr_t address, uint64_t bytes) {
    Region& region = *window_.region;
    const bool isDone = region.maySummarise() && region.summary.noteWholeRead(accessor_.operation(), address, bytes);
    if (!isDone) accessor_.read(window_, address, bytes);
  }

  Accessor& accessor_;
  const Mark tag_;
  Window window_;
};

// Copying what was never written is harmless, until a kernel reads the copy.
void carryUndefined(const Window& source, uintptr_t from, const Window& target, uintptr_t to, uint64_t bytes) {
  if (!source.region->startsUndefined || from % kWordBytes != 0 || to % kWordBytes != 0) return;
  bool hasCarried = false;
  for (uint64_t offset = 0; offset + kWordBytes <= bytes; offset += kWordBytes) {
    const Mark written = loadMark(source.cellAt(from + offset).write());
    Mark& copied = target.cellAt(to + offset).write();
    if (written != 0 && !(written & mark::kUndefined)) continue;
    storeMark(copied, loadMark(copied) | mark::kUndefined);
    hasCarried = true;
  }
  if (hasCarried) target.region->summary.forgetWhatIsDefined();
}

void checkCopy(Accessor& accessor, const Access& from, const Access& to) {
  Side reading(accessor, 0), writing(accessor, mark::kWrites);
  for (uint64_t slice = 0; slice < from.slices; slice++) {
    for (uint64_t row = 0; row < from.rows; row++) {
      const uint64_t read = from.rowStart(slice, row), written = to.rowStart(slice, row);
      const Window* source = reading.touch(read, from.rowBytes);
      const Window* target = writing.touch(written, to.rowBytes);
      if (source && target) carryUndefined(*source, read, *target, written, from.rowBytes);
    }
  }
}

void checkBox(Accessor& accessor, const Access& box) {
  Side side(accessor, box.use == Access::Use::kWrite ? mark::kWrites : 0);
  for (uint64_t slice = 0; slice < box.slices; slice++) {
    for (uint64_t row = 0; row < box.rows; row++) side.touch(box.rowStart(slice, row), box.rowBytes);
  }
}

void noteSignal(Accessor& accessor, const Access& signal) {
  const Window window = accessor.open(nullptr, mark::kWrites | mark::kAtomic, signal.start, signal.rowBytes);
  if (window.region) accessor.atomic(window, signal.start, signal.rowBytes);
}

}  // namespace

void checkAccesses(Operation& operation, const std::vector<Access>& accesses) {
  // Two at the same instant could each miss the other's marks.
  static std::mutex& turn = *new std::mutex;
  const std::lock_guard lock(turn);
  Accessor accessor;
  accessor.beginSerial(operation);
  if (operation.kind == Operation::Kind::kCopy) return checkCopy(accessor, accesses[0], accesses[1]);
  for (const Access& access : accesses) {
    access.use == Access::Use::kSignal ? noteSignal(accessor, access) : checkBox(accessor, access);
  }
}

void checkStrayRange(Operation::Kind kind, uintptr_t address, uint64_t bytes, bool writes) {
  const RegionTable::Found found = regionTable ? regions().find(address) : RegionTable::Found{};
  const bool frees = kind == Operation::Kind::kFree;
  if (!found.region || (!frees && !found.isFreed && found.region->holds(address, bytes))) return;
  // A range may run on into the next mapping of virtual memory, which has no guard.
  if (!frees && found.region->guardAfter == 0 && regions().find(found.region->begin + found.region->bytes).region)
    return;
  Accessor accessor;
  accessor.beginSerial(*std::make_shared<Operation>(kind, currentCall()));
  const Region& region = *found.region;
  if (frees || found.isFreed)
    return accessor.reportAccess(frees ? "badFree" : "afterFree", writes ? mark::kWrites : 0, &region, address, bytes);
  const uintptr_t firstOutside = region.holds(address, 0) ? region.begin + region.bytes : address;
  accessor.reportAccess("outOfBounds", writes ? mark::kWrites : 0, &region, firstOutside, bytes);
}

std::vector<std::shared_ptr<Operation>> writersOf(const ValueCommand& wait) {
  std::vector<std::shared_ptr<Operation>> writers;
  const Region* region = regions().find(wait.address).region;
  if (!region || !region->holds(wait.address, wait.valueBytes) || region->kind == Region::Kind::kConstant) return {};
  const Cell cell = region->shadow.cellAt(wait.address);
  for (const Mark mark : {loadMark(cell.write()), loadMark(cell.read()), loadMark(cell.secondRead())}) {
    if (mark & mark::kWrites) writers.push_back(operationOf(mark));
  }
  return writers;
}

}  // namespace rosehip::check
