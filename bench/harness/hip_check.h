#pragma once
#include <hip/hip_runtime.h>
#include <stdio.h>
#include <stdlib.h>

inline void must(hipError_t error) {
  if (error == hipSuccess) return;
  fprintf(stderr, "%s\n", hipGetErrorString(error));
  exit(1);
}
