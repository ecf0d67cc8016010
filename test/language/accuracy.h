// Samples a device function against a long double reference, within a bound in ULPs.
#pragma once
#include "on_device.h"
#include "samples.h"

template <class T, class Function, class Reference>
void sample(const char* name, int bound, Function function, Reference reference) {
  const auto inputs = Samples().operands<T>(20000);
  const T* const actual = mapOnDevice<T>(inputs, [=] __device__(Operands<T> in) { return function(in.x, in.y, in.z); });
  for (size_t i = 0; i < inputs.size(); i++) {
    const auto [x, y, z] = inputs[i];
    const T expected = reference(x, y, z, actual[i]);
    if (ulpsApart(actual[i], expected) <= bound) continue;
    fprintf(stderr, "%s at x = %a, y = %a, z = %a is %a, expected %a\n", name, x, y, z, actual[i], expected);
    cases::end(1);
  }
}

#define OPERANDS(T) T x [[maybe_unused]], T y [[maybe_unused]], T z [[maybe_unused]]

// The reference for an inverse function may refine `actual`, the device's result.
#define SAMPLE(T, bound, call, reference)                                     \
  sample<T>(#T " " #call, bound, [] __device__(OPERANDS(T)) { return call; }, \
            [](OPERANDS(long double), [[maybe_unused]] long double actual) { return reference; })

#ifdef FLOAT_ONLY
#define SAMPLE_DOUBLE(...)
#else
#define SAMPLE_DOUBLE(...) SAMPLE(double, __VA_ARGS__)
#endif

// The overloads of <cmath> pick the precision.
#define STANDARD(call, floatBound, doubleBound)    \
  SAMPLE(float, floatBound, std::call, std::call); \
  SAMPLE_DOUBLE(doubleBound, std::call, std::call)

// For HIP's own functions, whose float forms end in f.
#define EXTRA(name, arguments, floatBound, doubleBound, reference) \
  SAMPLE(float, floatBound, name##f arguments, reference);         \
  SAMPLE_DOUBLE(doubleBound, name arguments, reference)
