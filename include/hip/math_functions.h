// The device's math library, which comes with the rest of the kernel language.
#pragma once
#include <hip/hip_runtime.h>
