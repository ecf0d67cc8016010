/* Marks and ranges that `rosehip trace` shows. Link with -lroctx64. Without a trace they do nothing. */
#pragma once
#include <stdint.h>

#define ROCTX_VERSION_MAJOR 4
#define ROCTX_VERSION_MINOR 1

#define roctxMark(message) roctxMarkA(message)
#define roctxRangePush(message) roctxRangePushA(message)
#define roctxRangeStart(message) roctxRangeStartA(message)

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef uint64_t roctx_range_id_t;

uint32_t roctx_version_major(void);
uint32_t roctx_version_minor(void);

void roctxMarkA(const char* message);

/* Ranges that nest on one thread. Both give the range's depth, from 0. With none open, a pop gives -1. */
int roctxRangePushA(const char* message);
int roctxRangePop(void);

/* Ranges that may overlap, and that any thread may stop. */
roctx_range_id_t roctxRangeStartA(const char* message);
void roctxRangeStop(roctx_range_id_t id);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
