// Directed rounding, built from round-to-nearest results, since no device has a mode to switch.
#pragma once
#include <hip/detail/traits.h>

// Opens a block whose operations the compiler may neither fuse nor reorder.
#ifdef __clang__
#define __ROSEHIP_AS_WRITTEN _Pragma("clang fp contract(off) reassociate(off) reciprocal(off)")
#else
#define __ROSEHIP_AS_WRITTEN
#endif

namespace __rosehip {

// Named after the suffixes of the intrinsics: to nearest, down, up and towards zero.
enum class Rounding { rn, rd, ru, rz };

// Corrects the bits of a value that was rounded to nearest, in any sign-and-magnitude format.
// `exactAbove` and `exactBelow` say on which side of it the exact value lies.
template <Rounding Mode, class Word> __ROSEHIP_ANYWHERE Word redirect(Word nearest, bool exactAbove, bool exactBelow) {
  const bool negative = nearest >> (8 * sizeof(Word) - 1);
  const bool tooLarge = negative ? exactAbove : exactBelow;
  const bool tooSmall = negative ? exactBelow : exactAbove;
  if (Mode == Rounding::rn) return nearest;
  const bool outwards = Mode == (negative ? Rounding::rd : Rounding::ru);
  return static_cast<Word>(outwards ? nearest + tooSmall : nearest - tooLarge);
}

// `error` has the sign of the exact value minus `nearest`. A NaN means that there is none.
template <Rounding Mode, class T, class Error> __ROSEHIP_ANYWHERE T redirectBy(T nearest, Error error) {
  return bitCast<T>(redirect<Mode>(bitsOf(nearest), error > 0, error < 0));
}

// Leaves rounding towards zero to the conversion that follows.
template <Rounding Mode> __ROSEHIP_ANYWHERE float roundToWhole(float x) {
  if (Mode == Rounding::rd) return __builtin_floorf(x);
  if (Mode == Rounding::ru) return __builtin_ceilf(x);
  return Mode == Rounding::rn ? __builtin_rintf(x) : x;
}

template <Rounding Mode> __ROSEHIP_ANYWHERE double roundToWhole(double x) {
  if (Mode == Rounding::rd) return __builtin_floor(x);
  if (Mode == Rounding::ru) return __builtin_ceil(x);
  return Mode == Rounding::rn ? __builtin_rint(x) : x;
}

template <class Integer> struct Range {
  static constexpr Integer most = static_cast<Integer>(static_cast<Bits<Integer>>(-1) >> isSigned<Integer>());
  static constexpr Integer least = static_cast<Integer>(~most);
  // One more than `most`: a power of two, so any floating type holds it.
  template <class T> static __ROSEHIP_ANYWHERE constexpr T end() { return static_cast<T>(most / 2 + 1) * 2; }
};

// Saturates as hardware does, and gives zero for a NaN.
template <class Integer, Rounding Mode, class T> __ROSEHIP_ANYWHERE Integer toInteger(T x) {
  const T whole = roundToWhole<Mode>(x);
  const T least = static_cast<T>(Range<Integer>::least);
  const bool above = whole >= Range<Integer>::template end<T>();
  const T inRange = whole >= least ? (above ? 0 : whole) : (whole < least ? least : 0);
  return above ? Integer{Range<Integer>::most} : static_cast<Integer>(inRange);
}

template <class T, Rounding Mode, class Integer> __ROSEHIP_ANYWHERE T fromInteger(Integer x) {
  const T nearest = static_cast<T>(x);
  const bool beyond = nearest >= Range<Integer>::template end<T>();
  const Integer back = static_cast<Integer>(beyond ? 0 : nearest);
  return bitCast<T>(redirect<Mode>(bitsOf(nearest), !beyond && x > back, beyond || x < back));
}

template <Rounding Mode> __ROSEHIP_ANYWHERE float toFloat(double x) {
  const float nearest = static_cast<float>(x);
  return redirectBy<Mode>(nearest, x - static_cast<double>(nearest));
}

}  // namespace __rosehip

// Expands DEFINE(mode, ...) for each rounding mode.
#define __ROSEHIP_IN_EACH_ROUNDING(DEFINE, ...) \
  DEFINE(rn, __VA_ARGS__) DEFINE(rd, __VA_ARGS__) DEFINE(ru, __VA_ARGS__) DEFINE(rz, __VA_ARGS__)
