// libroctx64. It keeps a log of its own, so it needs nothing of the runtime.
#include <roctracer/roctx.h>

#include <atomic>

#include "trace/log.h"

using rosehip::trace::Kind;

namespace {

thread_local int depth = 0;
std::atomic<roctx_range_id_t> lastRange = 0;

void note(Kind kind, const char* message, roctx_range_id_t range = 0) {
  if (rosehip::trace::isOn) log(kind, {.id = range, .text = message ? message : ""});
}

}  // namespace

uint32_t roctx_version_major() {
  return ROCTX_VERSION_MAJOR;
}

uint32_t roctx_version_minor() {
  return ROCTX_VERSION_MINOR;
}

void roctxMarkA(const char* message) {
  note(Kind::kMark, message);
}

int roctxRangePushA(const char* message) {
  note(Kind::kBegin, message);
  return depth++;
}

int roctxRangePop() {
  if (depth == 0) return -1;
  note(Kind::kEnd, "");
  return --depth;
}

roctx_range_id_t roctxRangeStartA(const char* message) {
  roctx_range_id_t range = ++lastRange;
  note(Kind::kRangeStart, message, range);
  return range;
}

void roctxRangeStop(roctx_range_id_t range) {
  note(Kind::kRangeStop, "", range);
}
