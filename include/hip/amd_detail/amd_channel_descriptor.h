// The path under which ROCm keeps this header.
#pragma once
#include <hip/channel_descriptor.h>
