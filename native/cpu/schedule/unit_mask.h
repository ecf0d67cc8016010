// Which compute units may run a queue's work.
#pragma once
#include <cstdint>
#include <span>
#include <vector>

namespace rosehip::cpu {

// Stands for a thread that is no compute unit, and that every mask admits.
constexpr uint32_t kAnyUnit = UINT32_MAX;

class UnitMask {
 public:
  // Equal masks share one object that lives for ever, so a thread may read it while its queue dies.
  // `words` is empty for all units.
  static const UnitMask* intern(std::span<const uint32_t> words, uint32_t unitCount);

  bool admits(uint32_t unit) const { return unit == kAnyUnit || isMember_[unit]; }
  std::span<const uint32_t> units() const { return units_; }

 private:
  std::vector<uint8_t> isMember_;
  std::vector<uint32_t> units_;
};

}  // namespace rosehip::cpu
