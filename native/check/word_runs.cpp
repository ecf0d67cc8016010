#include "word_runs.h"

#include "cpu/system/processor.h"

namespace rosehip::check {
namespace {

ROSEHIP_BEGIN_AVX2

uint64_t tryGroupsOfOneThread(Accessor& accessor, const Window& window, uintptr_t address, uint64_t groups) {
  const Marks mine = Marks{} + (accessor.stamp() | window.tag | mark::kBytes);
  if (window.tag & mark::kWrites) {
    return window.isShared ? WordRuns::tryGroups<true, true>(accessor, window, address, groups, mine, 0)
                           : WordRuns::tryGroups<false, true>(accessor, window, address, groups, mine, 0);
  }
  return window.isShared ? WordRuns::tryGroups<true, false>(accessor, window, address, groups, mine, 0)
                         : WordRuns::tryGroups<false, false>(accessor, window, address, groups, mine, 0);
}

ROSEHIP_END_AVX2

}  // namespace

uint64_t tryRunOfOneThread(Accessor& accessor, const Window& window, uintptr_t address, uint64_t bytes) {
  static const bool hasAvx2 = cpu::supportedIsa() >= cpu::abi::Isa::kAvx2;
  return hasAvx2 ? tryGroupsOfOneThread(accessor, window, address, bytes / kGroupBytes) * kGroupBytes : 0;
}

ROSEHIP_BEGIN_AVX2

// Each period follows only the last word that has a use for it, so that asking twice changes nothing.
bool WordRuns::learn(Accessor& accessor, const Window& window, Cell cell) {
  Period own = accessor.ownSeries_, pastWrites = window.pastWrites, pastReads = window.pastReads;
  const auto follow = [&](Mark mark, Period& past) {
    if (mark == 0) return;
    const Operation* operation = &operationOf(mark);
    Period& period = operation == accessor.operation_ ? own : past;
    if (mark - period.begin < period.size) return;
    if (&period == &own || accessor.relationTo(window, mark) == Accessor::kOrdered) period = seriesOf(mark);
  };
  for (uint64_t word = 0; word < kGroupWords; word++, cell.at++) {
    follow(loadMark(cell.write()), pastWrites);
    follow(loadMark(cell.read()), pastReads);
  }
  const bool isSame = own == accessor.ownSeries_ && pastWrites == window.pastWrites && pastReads == window.pastReads;
  accessor.ownSeries_ = own;
  window.pastWrites = pastWrites;
  window.pastReads = pastReads;
  return !isSame;
}

ROSEHIP_END_AVX2

}  // namespace rosehip::check
