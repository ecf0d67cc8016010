// Samples the math library against the host's long double functions, within HIP's ULP bounds.
#include <hip/hip_runtime.h>

#include "accuracy.h"

__host__ __device__ int wholeExponent(double y) { return y > -3000 && y < 3000 ? static_cast<int>(y) : INT_MIN; }

CASE(exponentials) {
  STANDARD(exp(x), 2, 1);
  STANDARD(exp2(x), 2, 1);
  STANDARD(expm1(x), 1, 1);
  STANDARD(tanh(x), 2, 1);
  STANDARD(erf(x), 2, 2);
  EXTRA(exp10, (x), 2, 1, exp10l(x));
}

CASE(logarithms) {
  STANDARD(log(x), 1, 1);
  STANDARD(log2(x), 1, 1);
  STANDARD(log10(x), 2, 1);
  STANDARD(log1p(x), 1, 1);
}

CASE(powers_and_roots) {
  STANDARD(pow(x, y), 2, 2);
  STANDARD(pow(x, wholeExponent(y)), 2, 2);
  STANDARD(cbrt(x), 1, 1);
  STANDARD(hypot(x, y), 3, 2);
  EXTRA(rcbrt, (x), 1, 1, 1 / cbrtl(x));
  EXTRA(rsqrt, (x), 2, 1, 1 / sqrtl(x));
}

long double sineOfHalfTurns(long double x) {
  const long double size = fabsl(remainderl(x, 1));
  if (size == 0) return copysignl(0, x);
  return copysignl(sinl(M_PIl * size), remainderl(x, 2));
}

CASE(trigonometry) {
  STANDARD(sin(x), 2, 2);
  STANDARD(cos(x), 2, 2);
  STANDARD(tan(x), 4, 2);
  STANDARD(atan2(x, y), 3, 2);
  EXTRA(sinpi, (x), 2, 2, sineOfHalfTurns(x));
  EXTRA(cospi, (x), 2, 2, sineOfHalfTurns(0.5L - fabsl(remainderl(x, 2))));
}

CASE(inverse_and_hyperbolic_functions) {
  STANDARD(asin(x), 2, 2);
  STANDARD(acos(x), 2, 2);
  STANDARD(atan(x), 2, 2);
  STANDARD(sinh(x), 3, 2);
  STANDARD(cosh(x), 2, 1);
  STANDARD(asinh(x), 3, 2);
  STANDARD(acosh(x), 4, 2);
  STANDARD(atanh(x), 3, 2);
}

CASE(lengths) {
  EXTRA(rhypot, (x, y), 2, 1, 1 / hypotl(x, y));
  EXTRA(norm3d, (x, y, z), 3, 2, hypotl(hypotl(x, y), z));
  EXTRA(rnorm3d, (x, y, z), 2, 1, 1 / hypotl(hypotl(x, y), z));
  EXTRA(norm4d, (x, y, z, x), 3, 2, hypotl(hypotl(x, y), hypotl(z, x)));
  EXTRA(rnorm4d, (x, y, z, x), 2, 1, 1 / hypotl(hypotl(x, y), hypotl(z, x)));
  onDevice([] __device__() {
    const double sides[] = {opaque(2.0), 4, 5, 6};
    const float floatSides[] = {opaque(2.0f), 2, 2, 2};
    EXPECT(norm(4, sides) == 9 && fabs(rnorm(2, sides) * sqrt(20) - 1) < 1e-15);
    EXPECT(normf(4, floatSides) == 4 && fabsf(rnormf(4, floatSides) - 0.25f) < 1e-7f);
  });
}

// Functions whose results C defines to the bit, so that the host's must be the same.
template <class T> __host__ __device__ auto exactResults(Operands<T> in) {
  const auto [x, y, z] = in;
  const bool isOrdinary = std::isfinite(x) && x != 0;
  const T small = std::fabs(x) < 1e18f ? x : 0;
  const int n = wholeExponent(y);
  int exponent, quotient;
  T whole;
  const T fraction = std::frexp(x, &exponent), part = std::modf(x, &whole), rest = std::remquo(x, y, &quotient);
  const T results[] = {
      std::ceil(x), std::floor(x), std::trunc(x), std::round(x), std::rint(x), std::nearbyint(x), std::fabs(x),
      T(std::lrint(small)), T(std::llrint(small)), T(std::lround(small)), T(std::llround(small)),
      std::fmax(x, y) + 0, std::fmin(x, y) + 0, std::copysign(x, y), std::fdim(x, y), std::nextafter(x, y),
      std::fma(x, y, z), std::sqrt(x), std::fmod(x, y), std::remainder(x, y), std::logb(x),
      std::ldexp(x, n), std::scalbn(x, n), std::scalbln(x, n * 3l), fraction, part, whole, rest,
      T(isOrdinary ? exponent : 0), T(isOrdinary ? std::ilogb(x) : 0), T(std::isnan(rest) ? 0 : quotient & 7),
      T(std::fpclassify(x)), T(std::isnormal(x)), T(std::isinf(x)), T(std::signbit(x)), T(std::islessgreater(x, y))};
  return __builtin_bit_cast(std::array<T, sizeof results / sizeof(T)>, results);
}

template <class T> void compareExactResults() {
  const auto inputs = Samples().operands<T>(20000);
  using Results = decltype(exactResults(inputs[0]));
  const auto* const actual = mapOnDevice<Results>(inputs, [] __device__(Operands<T> in) { return exactResults(in); });
  for (size_t i = 0; i < inputs.size(); i++) {
    const Results expected = exactResults(inputs[i]);
    for (size_t k = 0; k < expected.size(); k++) {
      if (ulpsApart(actual[i][k], expected[k]) == 0) continue;
      fprintf(stderr, "result %zu at x = %a, y = %a is %a, expected %a\n", k, inputs[i].x, inputs[i].y, actual[i][k],
              expected[k]);
      cases::end(1);
    }
  }
}

CASE(exact_float_functions) { compareExactResults<float>(); }
CASE(exact_double_functions) { compareExactResults<double>(); }

CASE(whole_powers_are_exact) {
  onDevice(1, 256, [] __device__() {
    const double base = threadIdx.x + 2;
    double power = 1;
    for (int n = 0; power < 0x1p53; n++, power *= base) EXPECT(pow(base, static_cast<double>(n)) == power);
    EXPECT(log2f(exp2f(threadIdx.x - 140.0f)) == threadIdx.x - 140.0f);
  });
}

CASE(sines_stay_within_one) {
  onDevice(64, 256, [] __device__() {
    const float nearPeak = 1.57f + (blockIdx.x * 256 + threadIdx.x) * 0x1p-23f;
    EXPECT(sinf(nearPeak) <= 1 && cosf(nearPeak - 1.5708f) <= 1);
  });
}

CASE(circular_functions_agree_as_on_amd) {
  onDevice([] __device__() {
    const float one = opaque(1.0f);
    float sine, cosine;
    sincosf(one, &sine, &cosine);
    EXPECT(sinf(one) == sine && cosf(one) == cosine && opaque(tanf(one)) * cosine == sine);
  });
}

CASE(fast_intrinsics) {
  onDevice(1, 256, [] __device__() {
    const float x = (threadIdx.x + 1) / 85.0f;
    EXPECT(fabsf(__expf(x) / expf(x) - 1) < 1e-6f && fabsf(__exp10f(x) / exp10f(x) - 1) < 2e-6f);
    EXPECT(fabsf(__logf(x) - logf(x)) < 1e-6f && fabsf(__log10f(x) - log10f(x)) < 1e-6f);
    EXPECT(fabsf(__sinf(x) - sinf(x)) < 1e-6f && fabsf(__cosf(x) - cosf(x)) < 1e-6f);
    EXPECT(__saturatef(x - 1) == fminf(fmaxf(x - 1, 0), 1) && __saturatef(opaque(NAN)) == 0);
  });
}

CASE(compiler_builtins) {
  onDevice([] __device__() {
    const float x = threadIdx.x / 64.0f;
    EXPECT(__builtin_asinf(x) == asinf(x) && __builtin_tanh(x) == tanh(1.0 * x) && __builtin_exp(x) == exp(1.0 * x));
    EXPECT(__builtin_powf(x, 1.5f) == powf(x, 1.5f) && __builtin_ldexpf(x, 6) == threadIdx.x);
    using Pair = float __attribute__((ext_vector_type(2)));
    const Pair powers = __builtin_elementwise_pow(Pair{x, 2}, Pair{1.5f, 5});
    EXPECT(powers.x == powf(x, 1.5f) && powers.y == 32);
  });
}

CASE(second_results) {
  onDevice([] __device__() {
    int n;
    float whole, sine, cosine;
    EXPECT(frexp(opaque(-0x1.8p-1070), &n) == -0.75 && n == -1069);
    EXPECT(modff(opaque(-2.25f), &whole) == -0.25f && whole == -2);
    EXPECT(remquof(opaque(11.0f), 3, &n) == -1 && n == 4);
    sincospif(opaque(0.5f), &sine, &cosine);
    EXPECT(sine == 1 && cosine == 0);
    EXPECT(__float_as_uint(nanf("0x2a")) == 0x7fc0002a && __double_as_longlong(nan("17")) == 0x7ff8000000000011);
  });
}

CASE(overloads_promote_as_in_cpp) {
  onDevice([] __device__() {
    static_assert(std::is_same_v<decltype(sqrt(2)), double> && std::is_same_v<decltype(sqrt(2.0f)), float>);
    static_assert(std::is_same_v<decltype(fmax(1.0f, 2)), double> && std::is_same_v<decltype(pow(2.0f, 2)), float>);
    EXPECT(std::floor(opaque(7)) == 7 && std::abs(opaque(-2.5f)) == 2.5f && std::isnan(opaque(NAN)));
    EXPECT(min(opaque(-1), 5u) == -1 && max(opaque(-1), 5u) == 5 && max(opaque(0), ~0ul) == 0x1p64);
    EXPECT(min(opaque(3), 5u) / 2 == 1.5 && max(opaque(0), 2u) - 5 == -3 && max(opaque(1.0f), 16777217) == 16777217.0);
    EXPECT(min(opaque(NAN), 2.0) == 2 && max(opaque(1.5f), 1) == 1.5f);
  });
  CHECK(min(3u, -2) == -2 && max(1.5, 2.5f) == 2.5 && min(size_t{1} << 40, size_t{1} << 41) == size_t{1} << 40);
}
