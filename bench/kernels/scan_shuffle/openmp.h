#include "../scan_shared/openmp.h"
