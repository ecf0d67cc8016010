// Tells the scalars for which BLAS promises not to read an array.
#pragma once
#include <bit>
#include <cstdint>
#include <cstring>

namespace rosehip::library {

enum ScalarClass : uint32_t { kZero, kOne, kOther };

// `one` has the bits of 1 in the scalar's type. A zero may have either sign, in either part.
inline ScalarClass classOf(const void* scalar, size_t bytes, uint64_t one) {
  uint64_t words[2]{};
  memcpy(words, scalar, bytes);
  const uint64_t sign = one == 1 ? 0 : std::bit_floor(one) << 2, signs = sign | sign << 32;
  if ((words[1] & ~signs) != 0) return kOther;
  return (words[0] & ~signs) == 0 ? kZero : words[0] == one ? kOne : kOther;
}

}  // namespace rosehip::library
