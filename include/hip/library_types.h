// The element types that math libraries share.
#pragma once
#include <hip/generated/library_types.h>
#include <hip/hip_common.h>
