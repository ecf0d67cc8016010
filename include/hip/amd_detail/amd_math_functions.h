// The path under which ROCm keeps this header.
#pragma once
#include <hip/math_functions.h>
