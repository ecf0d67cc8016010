// Samples the error, gamma and Bessel functions, within HIP's ULP bounds.
#include <hip/hip_runtime.h>

#include "accuracy.h"

// Keeps a function away from its zeros and poles, near which only an absolute bound holds.
template <class T> __host__ __device__ T within(T x, float least, float most) {
  return x >= least && x <= most ? x : least;
}

long double slopeOfErf(long double x) { return M_2_SQRTPIl * expl(-x * x); }
long double normalCdf(long double x) { return erfcl(-x / M_SQRT2l) / 2; }

CASE(error_functions) {
  STANDARD(erfc(x), 4, 5);
  EXTRA(normcdf, (x), 5, 5, normalCdf(x));
  EXTRA(erfcx, (within(x, -9, 25)), 4, 4, erfcl(within(x, -9, 25)) * expl(powl(within(x, -9, 25), 2)));
}

// One step of Newton's method from the device's result gives the reference.
long double inverseErf(long double x, long double guess) {
  if (x == 0) return x;
  return fabsl(x) == 1 ? x * INFINITY : fabsl(x) < 1 ? guess - (erfl(guess) - x) / slopeOfErf(guess) : NAN;
}

CASE(inverse_error_functions) {
  EXTRA(erfinv, (x), 2, 5, inverseErf(x, actual));
  EXTRA(erfcinv, (within(x, 1e-37f, 0.99f)), 4, 6,
        actual + (erfcl(actual) - within(x, 1e-37f, 0.99f)) / slopeOfErf(actual));
  EXTRA(normcdfinv, (within(x, 1e-37f, 0.49f)), 5, 5,
        actual - (normalCdf(actual) - within(x, 1e-37f, 0.49f)) * M_SQRT2l * 2 / slopeOfErf(actual / M_SQRT2l));
}

CASE(gamma_functions) {
  STANDARD(tgamma(within(x, 0.01f, 170)), 5, 10);
  STANDARD(lgamma(within(x, 3, 1e30f)), 6, 4);
}

CASE(bessel_functions) {
  EXTRA(j0, (within(x, -2, 2)), 9, 7, j0l(within(x, -2, 2)));
  EXTRA(j1, (within(x, 1e-30f, 3)), 9, 7, j1l(within(x, 1e-30f, 3)));
  EXTRA(y0, (within(x, 1e-30f, 0.7f)), 9, 7, y0l(within(x, 1e-30f, 0.7f)));
  EXTRA(y1, (within(x, 1e-30f, 1.8f)), 9, 7, y1l(within(x, 1e-30f, 1.8f)));
  EXTRA(jn, (2, within(x, 2, 4)), 12, 12, jnl(2, within(x, 2, 4)));
  EXTRA(yn, (3, within(x, 0.1f, 3)), 12, 12, ynl(3, within(x, 0.1f, 3)));
  EXTRA(cyl_bessel_i0, (within(x, 0, 80)), 6, 6, std::cyl_bessel_il(0, within(x, 0, 80)));
  EXTRA(cyl_bessel_i1, (within(x, 1e-30f, 80)), 6, 6, std::cyl_bessel_il(1, within(x, 1e-30f, 80)));
}
