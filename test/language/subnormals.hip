// language.test.ts builds this with -fgpu-flush-denormals-to-zero.
#include <hip/hip_runtime.h>

#include <cfloat>

#include "on_device.h"

__device__ void expectFloatsToFlush() {
  const float tiny = opaque(0x1p-130f), least = opaque(FLT_MIN);
  EXPECT(__float_as_uint(least * -0.5f) == 0x80000000 && __float_as_uint(least * 2) == 0x01000000);
  EXPECT(tiny * 0x1p100f == 0 && tiny == 0 && fmaf(tiny, 0x1p100f, least) == FLT_MIN);
  EXPECT(__float_as_uint(expf(opaque(-90.0f))) == 0);
  // Moves and changes of sign are no arithmetic.
  EXPECT(__float_as_uint(-tiny) == 0x80080000);
}

CASE(floats_flush) {
  onDevice([] __device__() { expectFloatsToFlush(); });
}

CASE(doubles_and_halves_beside_them_do_not) {
  onDevice([] __device__() {
    expectFloatsToFlush();
    EXPECT(__double_as_longlong(opaque(DBL_MIN) / 4) == 1ll << 50 && opaque(0x1p-1070) > 0);
    EXPECT(__float_as_uint(static_cast<float>(opaque(0x1p-130))) == 0);
    EXPECT(opaque<_Float16>(0x1p-14f) * _Float16(0.25f) == 0x1p-16f);
  });
}

CASE(the_host_keeps_its_subnormals) {
  onDevice([] __device__() { expectFloatsToFlush(); });
  volatile float least = FLT_MIN;
  CHECK(least / 2 > 0);
}
