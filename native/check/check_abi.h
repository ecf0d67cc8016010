// What code built with `hipcc --check` and the checker expect of each other.
// src/compiler/check/abi.ts mirrors these layouts.
#pragma once
#include <cstdint>

namespace rosehip::check::abi {

enum SiteFlags : uint32_t {
  kReads = 1,
  kWrites = 2,
  kAtomic = 4,           // Or volatile. Two such accesses do not race.
  kSystemWide = 8,       // It is meant to meet the host: volatile, or atomic at system scope.
  kMayBePadding = 16,    // It only moves bytes of a struct, which need not all have been written.
  kBlockWide = 32,       // It is atomic only among the threads of a block.
  kHasValue = 64,        // A write's hook is told the first 8 bytes that it stores.
  kCannotRace = 128,     // A read of shared memory that no write can come between the same barriers as.
  kNeedsAllBytes = 256,  // A read whose result means nothing unless each of its bytes has been written.
  // A volatile store, or a volatile load that plainly takes data and not a signal. The two race across warps.
  kVolatileData = 512,
};

// One access, barrier or warp operation in the source.
struct Site {
  uint32_t number;  // The checker's. It starts as zero.
  uint32_t flags;
  uint32_t bytes, alignment;
  uint32_t line, column;
  const char* file;
  // The variable that it accesses, if the compiler knows. Else null and zero.
  const char* variable;
  uint64_t variableBytes;
};

enum class Space : uint32_t { kGlobal, kShared, kPrivate };

// An access by some lanes of a warp, which are cut into rows of `columns`. A lane's address is its
// row's start plus its column times `stride`.
using WarpHook = void(Site* site, const uintptr_t* starts, int64_t stride, uint32_t columns, uint64_t lanes,
                      uint32_t firstThread, const void* variable, const uint64_t* firstBytesByLane);

// Each is called just before what it reports, but for `observed`, barriers and volatile shared memory.
// `variable` is the start of the site's variable, or null.
struct Hooks {
  void (*read)(const void* address, Site* site, const void* variable);
  void (*write)(const void* address, Site* site, const void* variable, uint64_t firstBytes);
  void (*range)(const void* address, Site* site, const void* variable, uint64_t bytes);
  void (*atomic)(const void* address, Site* site, const void* variable);
  void (*observed)(const void* address);  // After an atomic whose result is used.
  void (*fence)(uint32_t isDeviceWide);
  void (*barrier)(Site* site);
  void (*mask)(Site* site, uint64_t named);  // At a warp operation.
  // The access lies outside its variable, and no other hook can tell.
  void (*outside)(Site* site, int64_t offset, uint64_t variableBytes, Space space);

  // Vector mode only. Its warps are always real ones, so a lane's thread is `firstThread` plus its number.
  void (*thread)(uint32_t thread);  // Before it calls one of the above, or any function, for one lane.
  WarpHook *warpRead, *warpWrite, *warpAtomic;
  void (*warpBarrier)(Site* site, uint64_t lanes, uint32_t firstThread);
  void (*warpMeeting)(uint64_t lanes, uint32_t firstThread);
  void (*suspectMask)(Site* site, uint64_t named, uint64_t present);  // For one lane.
};

struct Variable {
  const void* address;
  uint64_t bytes;
  const char* name;
  uint64_t isReadOnly;
};

// A checked module exports this. Until the checker sets them, the hooks do nothing.
struct Module {
  uint32_t version;
  uint32_t variableCount;
  const Variable* variables;
  uint64_t vectorSharedOffset;  // How far past Context::shared a block's memory starts in vector mode.
  Hooks hooks;
};

constexpr char kModuleSymbol[] = "rosehip.check";
constexpr uint32_t kVersion = 2;

}  // namespace rosehip::check::abi
