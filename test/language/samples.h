// Seeded inputs for floating-point functions.
#pragma once
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <vector>

template <class T> struct Operands {
  T x, y, z;
};

class Samples {
 public:
  uint64_t bits() {
    state_ = state_ * 6364136223846793005u + 1442695040888963407u;
    return state_ ^ state_ >> 32;
  }

  // A mix of special values, arbitrary bit patterns, and the ranges that programs use.
  template <class T> T number() {
    using Limits = std::numeric_limits<T>;
    const T specials[] = {0, 1, 2, 3, 0.5, Limits::infinity(), Limits::quiet_NaN(), Limits::denorm_min(),
                          Limits::min(), Limits::max()};
    const uint64_t choice = bits(), pattern = bits();
    const double unit = static_cast<int64_t>(bits()) / 0x1p63;
    T any;
    memcpy(&any, &pattern, sizeof(T));
    const double kinds[] = {std::copysign(specials[pattern % 10], unit), std::isnan(any) ? 7 : any, unit, 1 + unit / 2,
                            8 * unit, 110 * unit, 750 * unit, std::ldexp(unit, pattern % 80 - 40)};
    return static_cast<T>(kinds[choice % 8]);
  }

  template <class T> std::vector<Operands<T>> operands(size_t count) {
    std::vector<Operands<T>> all(count);
    for (auto& each : all) each = {number<T>(), number<T>(), number<T>()};
    return all;
  }

 private:
  uint64_t state_ = 1;
};

// How many values of the type lie from one to the other. Zeros of different signs are far apart.
template <class T> double ulpsApart(T actual, T expected) {
  if (std::isnan(actual) || std::isnan(expected)) return std::isnan(actual) == std::isnan(expected) ? 0 : INFINITY;
  if (std::signbit(actual) != std::signbit(expected)) return INFINITY;
  int64_t a = 0, b = 0;
  memcpy(&a, &actual, sizeof(T));
  memcpy(&b, &expected, sizeof(T));
  return std::abs(a - b);
}
