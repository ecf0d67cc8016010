// What code built with `hipcc --check` and the checker expect of each other.
// src/compiler/check/abi.ts mirrors these layouts.
#pragma once
#include <cstdint>

namespace rosehip::check::abi {

enum SiteFlags : uint32_t {
  kReads = 1,
  kWrites = 2,
  kAtomic = 4,        // Or volatile. Two such accesses do not race.
  kSystemWide = 8,    // It is meant to meet the host: volatile, or atomic at system scope.
  kMayBePadding = 16,  // It only moves bytes of a struct, which need not all have been written.
  kBlockWide = 32,    // It is atomic only among the threads of a block.
};

// One access, barrier or warp operation in the source. An access with no flags is to be ignored.
struct Site {
  uint32_t number;  // The checker's. It starts as zero.
  uint32_t flags;
  uint32_t bytes, alignment;
  uint32_t line, column;
  const char* file;
  const char* variable;  // The variable that it accesses, if the compiler knows. Else null.
};

enum class Space : uint32_t { kGlobal, kShared, kPrivate };

// Each is called just before what it reports, but for `observed`.
struct Hooks {
  void (*read)(const void* address, Site* site);
  void (*write)(const void* address, Site* site, uint64_t firstBytes);
  void (*range)(const void* address, Site* site, uint64_t bytes);
  void (*atomic)(const void* address, Site* site);
  void (*observed)(const void* address);  // After an atomic whose result is used.
  void (*fence)(uint32_t isDeviceWide);
  void (*arrive)(Site* site, uint64_t lanes);  // At a barrier, or at a warp operation with a mask.
  // The access lies outside its variable. It is then made at the variable's start instead.
  void (*outside)(Site* site, int64_t offset, uint64_t variableBytes, Space space);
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
  Hooks hooks;
};

constexpr char kModuleSymbol[] = "rosehip.check";
constexpr uint32_t kVersion = 1;

}  // namespace rosehip::check::abi
