// Surface objects and their boundary modes.
#pragma once
#include <hip/driver_types.h>
#include <hip/generated/surface_types.h>
