// The log that a traced process leaves for `rosehip trace`. src/trace/log.ts reads it.
//
// It is a file in the folder that ROSEHIP_TRACE names, written through a shared mapping, so that a
// crash loses nothing. Records never cross a multiple of kChunkBytes, and zeros fill the rest of a chunk.
#pragma once
#include <cstdint>
#include <string_view>

namespace rosehip::trace {

constexpr uint64_t kLogVersion = 1;
constexpr size_t kChunkBytes = 1 << 20;

enum class Kind : uint32_t {
  kProcess,     // The first record. `id` is the process, `value` the version and the text its name.
  kName,        // Gives the text the number `name`.
  kBegin,       // A call or a pushed range begins on the thread.
  kEnd,         // `value` is a call's error code.
  kMark,
  kRangeStart,  // `id` names the range.
  kRangeStop,
  kQueue,       // The text names `queue`.
  kWork,        // Work `id` goes to `queue`. `value` is its Op, and the text describes it.
  kFinished,    // Work `id` began at `time`, and took `value` nanoseconds.
  kRecord,      // `queue` records, or waits for, the fence `id`.
  kWait,
};

struct Entry {
  uint64_t time = 0;  // 0 is now.
  uint64_t id = 0, queue = 0, value = 0;
  std::string_view name{};  // One of a few, which the log stores once.
  std::string_view text{};
};

// The text follows, with at least one NUL.
struct Record {
  uint32_t bytes;
  Kind kind;
  uint32_t thread, name;
  uint64_t time, id, queue, value;
};

extern const bool isOn;

// In nanoseconds.
uint64_t now();
void log(Kind kind, const Entry& entry = {});

}  // namespace rosehip::trace
