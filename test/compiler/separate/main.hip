#include "shared.h"

static __device__ int sameName;
static __global__ void storeOwn(int* out) { *out = scaled(sameName); }

int main() {
  int* out;
  int ten = 10;
  if (hipMallocManaged(&out, 4 * sizeof(int)) || hipMemcpyToSymbol(HIP_SYMBOL(sameName), &ten, sizeof ten)) return 1;
  storeOwn<<<1, 1>>>(out);
  storeNumber<7><<<1, 1>>>(out + 1);
  launchLibraryKernels(out + 2);
  if (hipDeviceSynchronize()) return 1;
  printf("%d %d %d %d\n", out[0], out[1], out[2], out[3]);
}
