// The functions that PTX has its own code for, their largest errors in ULPs, and a sweep that checks those.
#pragma once
#include <algorithm>
#include <string>

#include "../language/samples.h"
#include "cases.h"

// The name, the type, the bound, and the range of x that the sweep covers most densely.
#define QUICK_FUNCTIONS(EACH)                                                                              \
  EACH(exp, float, 2, -104, 89) EACH(exp10, float, 2.5, -46, 39) EACH(log1p, float, 1, -1, 4)              \
  EACH(cbrt, float, 1.1, -8, 8) EACH(asin, float, 2, -1, 1)                                                \
  EACH(acos, float, 2, -1, 1) EACH(tanh, float, 2, -10, 10) EACH(asinh, float, 3, -4, 4)                   \
  EACH(acosh, float, 4, 1, 4) EACH(atanh, float, 3, -1, 1) EACH(lgamma, float, 6, 0, 12)                   \
  EACH(tgamma, float, 5, 0, 36)                                                                            \
  EACH(exp, double, 1, -746, 710) EACH(exp2, double, 1, -1076, 1025) EACH(exp10, double, 1.1, -325, 309)   \
  EACH(expm1, double, 1.15, -40, 40) EACH(log, double, 0.9, 0, 4) EACH(log1p, double, 0.85, -1, 4)         \
  EACH(cbrt, double, 1, -8, 8) EACH(sin, double, 1.5, -1e9, 1e9) EACH(cos, double, 1.5, -1e9, 1e9)         \
  EACH(tan, double, 1.65, -1e6, 1e6) EACH(asin, double, 2, -1, 1) EACH(acos, double, 2, -1, 1)             \
  EACH(atan, double, 2, -4, 4) EACH(tanh, double, 1.1, -21, 21) EACH(asinh, double, 2, -4, 4)              \
  EACH(acosh, double, 2, 1, 4) EACH(atanh, double, 2, -1, 1) EACH(erf, double, 1.1, -7, 7)                 \
  EACH(erfc, double, 5, -7, 28) EACH(lgamma, double, 4, 0, 12) EACH(tgamma, double, 10, 0, 172)
#define QUICK_FUNCTIONS_OF_TWO(EACH) EACH(pow, float, 0.51, 0, 4) EACH(atan2, double, 2, -4, 4)

template <class T> double errorInUlps(T actual, long double exact) {
  using Limits = std::numeric_limits<T>;
  const T rounded = exact;
  if (ulpsApart(actual, rounded) == INFINITY) return INFINITY;
  if (!std::isfinite(actual) || !std::isfinite(rounded)) return ulpsApart(actual, rounded);
  const int exponent = std::max(std::ilogb(exact), Limits::min_exponent - 1);
  return std::ldexp(std::abs(actual - exact), Limits::digits - 1 - exponent);
}

// To the usual mix it adds the range at several scales, and the neighbours of round numbers and of quarter turns.
template <class T> std::vector<Operands<T>> sweepOf(double least, double most) {
  const char* const count = getenv("SAMPLES");
  Samples samples;
  auto all = samples.operands<T>(count ? atol(count) : 100000);
  for (size_t i = 0; i < all.size(); i++) {
    const double unit = samples.bits() / 0x1p64, inRange = least + (most - least) * unit;
    const long double marks[] = {std::round(std::fmod(inRange, 200)), std::round(64 * unit - 32) / 4,
                                 std::round(inRange / M_PI_2) * M_PI_2l};
    const T mark = marks[samples.bits() % 3];
    const int steps = samples.bits() % 5 - 2;
    const T kinds[] = {all[i].x, T(inRange), T(std::ldexp(inRange, -int(samples.bits() % 32))), T(4 * unit - 2),
                       T(mark + std::ldexp(mark * steps, 1 - std::numeric_limits<T>::digits + samples.bits() % 2 * 9))};
    all[i].x = kinds[i % 5];
  }
  return all;
}

// `compute` maps the operands to the results. It says whether they are within the bound.
template <class T, class Compute, class Reference>
bool isWithinBound(const std::string& name, double bound, double least, double most, Compute compute, Reference exact) {
  auto inputs = sweepOf<T>(least, most);
  // These stay with the portable code, where other bounds hold.
  std::erase_if(inputs, [&](auto in) { return name == "pow float" ? in.y == 3 : name.find("gamma") == 1 && in.x < 0; });
  const auto actual = compute(inputs);
  double largest = 0;
  size_t worst = 0;
  for (size_t i = 0; i < inputs.size(); i++) {
    const double error = errorInUlps<T>(actual[i], exact(inputs[i].x, inputs[i].y));
    if (error > largest) largest = error, worst = i;
  }
  printf("%-14s %.3f ULP of %g at x = %a, y = %a%s\n", name.c_str(), largest, bound, inputs[worst].x, inputs[worst].y,
         largest > bound ? ": too much" : "");
  return largest <= bound;
}

#define CHECK_BOUND(name, T, bound, least, most, compute, ...)               \
  failures += !isWithinBound<T>(#name " " #T, bound, least, most, compute, \
                                [](long double x, [[maybe_unused]] long double y) { return name##l(__VA_ARGS__); });
