// C programs see the vector types as plain structs of the same layout.
#include <hip/hip_bfloat16.h>
#include <hip/hip_complex.h>
#include <hip/hip_runtime.h>

_Static_assert(_Alignof(float4) == 16 && sizeof(int3) == 12 && sizeof(hip_bfloat16) == 2, "layouts");

int main(void) { return hipCimagf(hipCmulf(make_hipComplex(1, 2), make_hipComplex(3, 4))) == 10 ? 0 : 1; }
