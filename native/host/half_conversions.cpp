// Older compilers call these two for _Float16, and ROCm's library exports them.
#include <bit>

#include "shim.h"

ROSEHIP_EXPORT float __gnu_h2f_ieee(uint16_t bits) {
  return std::bit_cast<_Float16>(bits);
}

ROSEHIP_EXPORT uint16_t __gnu_f2h_ieee(float value) {
  return std::bit_cast<uint16_t>(static_cast<_Float16>(value));
}
