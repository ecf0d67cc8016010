// An archive's member that nothing needs. It clashes with another member, and calls what nobody defines.
#include "shared.h"

__device__ int nowhere();
__device__ int scaled(int) { return nowhere(); }
__global__ void neverLaunched(int* out) { *out = nowhere(); }
