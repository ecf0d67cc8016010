// Types that describe how a texture samples.
#pragma once
#include <hip/channel_descriptor.h>
#include <hip/driver_types.h>
#include <hip/generated/texture_types.h>
#include <limits.h>
