// The path under which ROCm keeps this header.
#pragma once
#include <hip/device_functions.h>
