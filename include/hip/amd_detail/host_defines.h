// The path under which ROCm keeps this header.
#pragma once
#include <hip/host_defines.h>
