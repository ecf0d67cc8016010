// Compiling kernels at run time.
#pragma once
#include <hip/generated/hiprtc.h>
#include <hip/hip_common.h>
#include <stdlib.h>
