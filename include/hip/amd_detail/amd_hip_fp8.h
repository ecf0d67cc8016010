// The path under which ROCm keeps this header.
#pragma once
#include <hip/hip_fp8.h>
