// A bfloat16 is the upper half of a float.
#pragma once
#include <hip/detail/traits.h>

namespace __rosehip {

__ROSEHIP_ANYWHERE float fromBfloat16Bits(unsigned short bits) {
  return bitCast<float>(static_cast<unsigned>(bits) << 16);
}

// A NaN stays one, even if its payload is all in the lower half.
__ROSEHIP_ANYWHERE unsigned short truncatedBfloat16Bits(float x) {
  return static_cast<unsigned short>(bitsOf(x) >> 16 | (x != x && (bitsOf(x) & 0xffff) != 0));
}

__ROSEHIP_ANYWHERE unsigned short nearestBfloat16Bits(float x) {
  const unsigned tiesToEven = 0x7fff + (bitsOf(x) >> 16 & 1);
  return x != x ? truncatedBfloat16Bits(x) : static_cast<unsigned short>((bitsOf(x) + tiesToEven) >> 16);
}

}  // namespace __rosehip
