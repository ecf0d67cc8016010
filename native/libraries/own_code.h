// Marks a code object as one of rosehip's own, whose kernels a user cannot build again.
#pragma once

extern "C" {
__attribute__((device)) char __rosehip_own_code;
}
