// What PTX code gets in place of the primitives and of AMD's math instructions. See ../support-library.ts.
#define REPLACE(Result, name) extern "C" __attribute__((always_inline)) Result __rosehip_ptx_##name

#include "math.h"
#include "primitives.h"
#include "print.h"
#include "wide_conversions.h"
