// Samples the math library against the host's long double functions, within HIP's ULP bounds.
#include <hip/hip_runtime.h>

#include "on_device.h"
#include "samples.h"

template <class T, class Function, class Reference>
void sample(const char* name, int bound, Function function, Reference reference) {
  const auto inputs = Samples().operands<T>(20000);
  const T* const actual = mapOnDevice<T>(inputs, [=] __device__(Operands<T> in) { return function(in.x, in.y); });
  for (size_t i = 0; i < inputs.size(); i++) {
    const T expected = reference(static_cast<long double>(inputs[i].x), static_cast<long double>(inputs[i].y));
    if (ulpsApart(actual[i], expected) <= bound) continue;
    fprintf(stderr, "%s at x = %a, y = %a is %a, expected %a\n", name, inputs[i].x, inputs[i].y, actual[i], expected);
    cases::end(1);
  }
}

#define SAMPLE(T, bound, call, reference)                                                          \
  sample<T>(#T " " #call, bound, [] __device__(T x, __attribute__((unused)) T y) { return call; }, \
            [](long double x, [[maybe_unused]] long double y) { return reference; })

// The overloads of <cmath> pick the precision.
#define STANDARD(call, floatBound, doubleBound)    \
  SAMPLE(float, floatBound, std::call, std::call); \
  SAMPLE(double, doubleBound, std::call, std::call)

__host__ __device__ int wholeExponent(double y) { return y > -3000 && y < 3000 ? static_cast<int>(y) : INT_MIN; }

CASE(exponentials) {
  STANDARD(exp(x), 2, 1);
  STANDARD(exp2(x), 2, 1);
  STANDARD(expm1(x), 1, 1);
  STANDARD(tanh(x), 2, 1);
  STANDARD(erf(x), 2, 2);
  SAMPLE(float, 2, exp10f(x), exp10l(x));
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
  SAMPLE(float, 0, sqrt(x), sqrtl(x));
  STANDARD(cbrt(x), 1, 1);
  STANDARD(hypot(x, y), 3, 2);
  SAMPLE(float, 1, rcbrtf(x), 1 / cbrtl(x));
  SAMPLE(float, 2, rsqrtf(x), 1 / sqrtl(x));
  SAMPLE(double, 1, rsqrt(x), 1 / sqrtl(x));
}

CASE(trigonometry) {
  STANDARD(sin(x), 2, 2);
  STANDARD(cos(x), 2, 2);
  STANDARD(tan(x), 4, 2);
  STANDARD(atan2(x, y), 3, 2);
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

// Keeps a function away from its zeros and poles, near which only an absolute bound holds.
template <class T> __host__ __device__ T within(T x, float least, float most) {
  return x >= least && x <= most ? x : least;
}

CASE(special_functions) {
  STANDARD(erfc(x), 4, 5);
  STANDARD(tgamma(within(x, 0.01f, 30)), 5, 10);
  STANDARD(lgamma(within(x, 3, 1e30f)), 6, 4);
  SAMPLE(float, 5, normcdff(x), erfcl(-x / sqrtl(2)) / 2);
  SAMPLE(float, 4, erfcxf(within(x, -9, 99)), erfcl(within(x, -9, 99)) * expl(powl(within(x, -9, 99), 2)));
  SAMPLE(float, 4, erff(erfinvf(within(x, -0.9f, 0.9f))), within(x, -0.9f, 0.9f));
  SAMPLE(float, 9, j0f(within(x, -2, 2)), j0l(within(x, -2, 2)));
  SAMPLE(double, 12, yn(3, within(x, 0.1f, 3)), ynl(3, within(x, 0.1f, 3)));
  SAMPLE(float, 2, sinpif(within(x, -0.9f, 0.9f)), sinl(M_PIl * within(x, -0.9f, 0.9f)));
}

CASE(exact_functions) {
  STANDARD(remainder(x, y), 0, 0);
  STANDARD(fdim(x, y), 0, 1);
  STANDARD(ldexp(x, wholeExponent(y)), 0, 0);
  STANDARD(fmod(x, y), 0, 0);
  STANDARD(round(x), 0, 0);
  STANDARD(logb(x), 0, 0);
}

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
    EXPECT(min(opaque(-1), 5u) == -1 && max(opaque(-1), 5u) == 5 && max(opaque(0), ~0ul) == ~0ul);
    EXPECT(min(opaque(NAN), 2.0) == 2 && max(opaque(1.5f), 1) == 1.5f);
  });
  CHECK(min(3u, -2) == -2 && max(1.5, 2.5f) == 2.5 && min(size_t{1} << 40, size_t{1} << 41) == size_t{1} << 40);
}
