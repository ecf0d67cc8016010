#include "unit_mask.h"

#include <map>
#include <mutex>

namespace rosehip::cpu {

const UnitMask* UnitMask::intern(std::span<const uint32_t> words, uint32_t unitCount) {
  static std::mutex mutex;
  static auto& masks = *new std::map<std::vector<uint32_t>, UnitMask>;

  UnitMask mask;
  for (uint32_t unit = 0; unit < unitCount; unit++) {
    const bool isMember = words.empty() || (unit / 32 < words.size() && (words[unit / 32] >> unit % 32 & 1));
    mask.isMember_.push_back(isMember);
    if (isMember) mask.units_.push_back(unit);
  }
  std::lock_guard lock(mutex);
  return &masks.try_emplace(mask.units_, mask).first->second;
}

}  // namespace rosehip::cpu
