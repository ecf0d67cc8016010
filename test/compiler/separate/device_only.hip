// No host code refers to this file, so only the device link can pull it from an archive.
#include "shared.h"

__device__ int scaled(int x) { return x * scale; }
