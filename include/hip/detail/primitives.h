// The only ways in which device code reaches hardware. Each back end lowers these calls.
#pragma once

#define __ROSEHIP_PURE extern "C" __attribute__((device, const, nothrow))
#define __ROSEHIP_TOGETHER extern "C" __attribute__((device, convergent, nothrow))
#define __ROSEHIP_SERVICE extern "C" __attribute__((device, nothrow))

// True in CPU code and false in PTX. It folds to a constant before anything else is lowered.
__ROSEHIP_PURE bool __rosehip_on_cpu();

__ROSEHIP_PURE unsigned __rosehip_thread_id_x();
__ROSEHIP_PURE unsigned __rosehip_thread_id_y();
__ROSEHIP_PURE unsigned __rosehip_thread_id_z();
__ROSEHIP_PURE unsigned __rosehip_block_id_x();
__ROSEHIP_PURE unsigned __rosehip_block_id_y();
__ROSEHIP_PURE unsigned __rosehip_block_id_z();
__ROSEHIP_PURE unsigned __rosehip_block_dim_x();
__ROSEHIP_PURE unsigned __rosehip_block_dim_y();
__ROSEHIP_PURE unsigned __rosehip_block_dim_z();
__ROSEHIP_PURE unsigned __rosehip_grid_dim_x();
__ROSEHIP_PURE unsigned __rosehip_grid_dim_y();
__ROSEHIP_PURE unsigned __rosehip_grid_dim_z();
__ROSEHIP_PURE unsigned __rosehip_lane_id();
__ROSEHIP_PURE bool __rosehip_is_shared(const void* address);
__ROSEHIP_PURE bool __rosehip_is_private(const void* address);
// The launch's grid state (see src/api/code-object.ts), or null unless the launch is cooperative.
__ROSEHIP_PURE void* __rosehip_grid_state();

// Block barriers order memory within the block. Threads that have returned do not take part.
__ROSEHIP_TOGETHER void __rosehip_barrier();
__ROSEHIP_TOGETHER unsigned __rosehip_barrier_count(bool predicate);

// Warp operations. `lanes` is a `_sync` mask, or __rosehip_active_lanes() where there is none.
// As on AMD hardware, the CPU runs them among the lanes that arrive together, whatever `lanes` says.
__ROSEHIP_TOGETHER unsigned long long __rosehip_active_lanes();
__ROSEHIP_TOGETHER void __rosehip_warp_barrier(unsigned long long lanes);
__ROSEHIP_TOGETHER unsigned long long __rosehip_ballot(unsigned long long lanes, bool predicate);
// These follow __shfl, __shfl_up, __shfl_down and __shfl_xor. On the CPU an absent lane gives zero.
__ROSEHIP_TOGETHER unsigned __rosehip_shuffle(unsigned long long lanes, unsigned value, unsigned source,
                                              unsigned width);
__ROSEHIP_TOGETHER unsigned __rosehip_shuffle_up(unsigned long long lanes, unsigned value, unsigned by,
                                                 unsigned width);
__ROSEHIP_TOGETHER unsigned __rosehip_shuffle_down(unsigned long long lanes, unsigned value, unsigned by,
                                                   unsigned width);
__ROSEHIP_TOGETHER unsigned __rosehip_shuffle_xor(unsigned long long lanes, unsigned value, unsigned bits,
                                                  unsigned width);

__ROSEHIP_SERVICE unsigned __rosehip_compute_unit();
// Ticks at hipDeviceAttributeClockRate and at hipDeviceAttributeWallClockRate.
__ROSEHIP_SERVICE unsigned long long __rosehip_clock();
__ROSEHIP_SERVICE unsigned long long __rosehip_wall_clock();
// Lets other threads run for a moment.
__ROSEHIP_SERVICE void __rosehip_sleep();
// `arguments` holds printf's promoted arguments, each at its natural alignment.
__ROSEHIP_SERVICE int __rosehip_print(const char* format, const void* arguments);
__ROSEHIP_SERVICE void* __rosehip_malloc(__SIZE_TYPE__ bytes);
__ROSEHIP_SERVICE void __rosehip_free(void* address);
__ROSEHIP_SERVICE __attribute__((noreturn)) void __rosehip_trap();
__ROSEHIP_SERVICE __attribute__((noreturn)) void __rosehip_assert_fail(const char* condition, const char* file,
                                                                       unsigned line, const char* function);

#undef __ROSEHIP_PURE
#undef __ROSEHIP_TOGETHER
#undef __ROSEHIP_SERVICE
