// The commands that an engine runs. The core has validated them: an engine trusts every field.
#pragma once
#include <cstddef>
#include <cstdint>

namespace rosehip {

// Each engine derives its own kinds of object from these. The core holds them as addresses.
struct Queue {};
struct Fence {};
struct Module {};
struct Kernel {};
struct Graph {};
struct Image {};

enum class Op : uint32_t { kLaunch, kCopy, kFill, kHostCall, kRecord, kWait, kWriteValue, kWaitValue, kRunGraph, kPrefetch };

// Commands lie one after another. `bytes` is a multiple of 8 and covers what trails the struct.
struct Command {
  Op op;
  uint32_t bytes;
};

struct Launch : Command {
  Kernel* kernel;
  uint32_t grid[3];
  uint32_t block[3];
  uint32_t dynamicSharedBytes;
  uint32_t cooperative;  // All blocks must be resident at once.
  uint64_t argumentBytes;
  const std::byte* arguments() const { return reinterpret_cast<const std::byte*>(this + 1); }
  static const Launch& owning(const std::byte* arguments) { return *(reinterpret_cast<const Launch*>(arguments) - 1); }
};

enum class Place : uint32_t { kPageable, kPinned, kDevice, kManaged, kImage };

struct CopySide {
  uint64_t base;  // The first byte, or an Image* for kImage.
  uint64_t rowPitch, slicePitch;
  Place place;
  uint32_t imageOrigin[3];  // For kImage only: x in bytes, then y and z.
};

// A linear copy has one row and one slice.
struct Copy : Command {
  CopySide to, from;
  uint64_t rowBytes, rows, slices;
};

struct Fill : Command {
  uint64_t address, rowPitch, slicePitch;
  uint64_t rowElements, rows, slices;
  uint32_t value;
  uint32_t elementBytes;  // 1, 2 or 4.
};

// Calls function(data), or with `isCallback` function(stream, the queue's error code, data).
struct HostCall : Command {
  void* function;
  void* data;
  uint64_t stream;
  uint64_t isCallback;
};

// kRecord and kWait. A fence is recorded once, and its record is submitted before any wait on it.
struct FenceCommand : Command {
  Fence* fence;
};

enum class Comparison : uint32_t { kAtLeast, kEqual, kAnyBitSet, kAnyBitClear };

// kWriteValue and kWaitValue. A write ignores `mask` and `comparison`.
struct ValueCommand : Command {
  uint64_t address, value, mask;
  uint32_t valueBytes;  // 4 or 8.
  Comparison comparison;
};

struct RunGraph : Command {
  Graph* graph;
};

struct Prefetch : Command {
  uint64_t address, size;
  int64_t device;  // -1 is the host.
};

}  // namespace rosehip
