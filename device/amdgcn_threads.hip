// AMD's instructions for ids, barriers, time and lanes, in terms of the primitives.
#include "intrinsic.h"

INTRINSIC(u32, amdgcn_workitem_id_x)() { return __rosehip_thread_id_x(); }
INTRINSIC(u32, amdgcn_workitem_id_y)() { return __rosehip_thread_id_y(); }
INTRINSIC(u32, amdgcn_workitem_id_z)() { return __rosehip_thread_id_z(); }
INTRINSIC(u32, amdgcn_workgroup_id_x)() { return __rosehip_block_id_x(); }
INTRINSIC(u32, amdgcn_workgroup_id_y)() { return __rosehip_block_id_y(); }
INTRINSIC(u32, amdgcn_workgroup_id_z)() { return __rosehip_block_id_z(); }
INTRINSIC(bool, amdgcn_is_shared)(const void* address) { return __rosehip_is_shared(address); }
INTRINSIC(bool, amdgcn_is_private)(const void* address) { return __rosehip_is_private(address); }

INTRINSIC(void, amdgcn_s_barrier)() { __rosehip_barrier(); }
INTRINSIC(void, amdgcn_wave_barrier)() { __rosehip_warp_barrier(__rosehip_active_lanes()); }
INTRINSIC(void, amdgcn_s_waitcnt)(int) { __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "workgroup"); }
INTRINSIC(void, amdgcn_s_sleep)(int) { __rosehip_sleep(); }

// These steer AMD's instruction scheduler and caches.
INTRINSIC(void, amdgcn_s_setprio)(short) {}
INTRINSIC(void, amdgcn_sched_barrier)(int) {}
INTRINSIC(void, amdgcn_sched_group_barrier)(int, int, int) {}
INTRINSIC(void, amdgcn_iglp_opt)(int) {}
INTRINSIC(void, amdgcn_s_dcache_inv)() {}
INTRINSIC(void, amdgcn_buffer_wbinvl1)() {}
INTRINSIC(void, amdgcn_buffer_wbinvl1_vol)() {}

INTRINSIC(u64, amdgcn_s_memtime)() { return __rosehip_clock(); }
INTRINSIC(u64, amdgcn_s_memrealtime)() { return __rosehip_wall_clock(); }
INTRINSIC(u64, readcyclecounter)() { return __rosehip_clock(); }
INTRINSIC(u64, readsteadycounter)() { return __rosehip_wall_clock(); }
INTRINSIC(void, trap)() { __rosehip_trap(); }
INTRINSIC(void, debugtrap)() { __rosehip_trap(); }

// With a full mask, the pair of these is how AMD code finds its lane. That case stays a plain id.
INTRINSIC(u32, amdgcn_mbcnt_lo)(u32 mask, u32 sum) {
  if (__rosehip_wave_size() == 32 && __builtin_constant_p(mask) && mask == ~0u) return sum + __rosehip_lane_id();
  return sum + __builtin_popcount(mask & u32(lanesBelow()));
}
INTRINSIC(u32, amdgcn_mbcnt_hi)(u32 mask, u32 sum) {
  return __rosehip_wave_size() == 32 ? sum : sum + __builtin_popcount(mask & u32(lanesBelow() >> 32));
}

INTRINSIC(u64, amdgcn_ballot_i64)(bool predicate) { return __rosehip_ballot(__rosehip_active_lanes(), predicate); }
INTRINSIC(u32, amdgcn_ballot_i32)(bool predicate) { return __rosehip_ballot(__rosehip_active_lanes(), predicate); }

// `predicate` is LLVM's number for a comparison.
template <typename Unsigned, typename Signed> HELPER u64 ballotOfComparison(Unsigned a, Unsigned b, int predicate) {
  Signed c = a, d = b;
  const bool outcomes[] = {a == b, a != b, a > b, a >= b, a < b, a <= b, c > d, c >= d, c < d, c <= d};
  return __rosehip_ballot(__rosehip_active_lanes(), outcomes[predicate - 32]);
}
INTRINSIC(u64, amdgcn_icmp_i64_i32)(u32 a, u32 b, int how) { return ballotOfComparison<u32, int>(a, b, how); }
INTRINSIC(u64, amdgcn_icmp_i64_i64)(u64 a, u64 b, int how) { return ballotOfComparison<u64, long>(a, b, how); }

// `predicate` has a bit for each outcome that counts: equal, greater, less and unordered.
template <typename T> HELPER u64 ballotOfOrder(T a, T b, int predicate) {
  return __rosehip_ballot(__rosehip_active_lanes(), predicate & (a == b ? 1 : a > b ? 2 : a < b ? 4 : 8));
}
INTRINSIC(u64, amdgcn_fcmp_i64_f32)(float a, float b, int how) { return ballotOfOrder(a, b, how); }
INTRINSIC(u64, amdgcn_fcmp_i64_f64)(double a, double b, int how) { return ballotOfOrder(a, b, how); }

HELPER u32 readLane(u32 value, u32 lane) {
  return __rosehip_shuffle(__rosehip_active_lanes(), value, lane % __rosehip_wave_size(), __rosehip_wave_size());
}

INTRINSIC(u32, amdgcn_readlane_i32)(u32 value, u32 lane) { return readLane(value, lane); }
INTRINSIC(u32, amdgcn_readfirstlane_i32)(u32 value) {
  return readLane(value, __builtin_ctzll(__rosehip_active_lanes()));
}

// These two name a lane by the byte address of its word.
INTRINSIC(u32, amdgcn_ds_bpermute)(u32 address, u32 value) { return readLane(value, address / 4); }

// Of several lanes that send to one, the highest wins.
INTRINSIC(u32, amdgcn_ds_permute)(u32 address, u32 value) {
  u64 active = __rosehip_active_lanes(), senders = active;
  for (u32 bit = 1; bit < __rosehip_wave_size(); bit *= 2) {
    u64 withBit = __rosehip_ballot(active, address / 4 & bit);
    senders &= __rosehip_lane_id() & bit ? withBit : ~withBit;
  }
  u32 received = readLane(value, 63 - __builtin_clzll(senders | 1));
  return senders ? received : 0;
}

// The pattern permutes each four lanes if its top bit is set, and otherwise holds and, or and xor masks.
INTRINSIC(u32, amdgcn_ds_swizzle)(u32 value, u32 pattern) {
  u32 lane = __rosehip_lane_id();
  u32 inQuad = (lane & ~3u) | (pattern >> 2 * (lane & 3) & 3);
  u32 byMasks = (lane & 32) | (((lane & pattern) | pattern >> 5) ^ pattern >> 10) % 32;
  return readLane(value, pattern & 0x8000 ? inQuad : byMasks);
}

// Three bits for each of eight lanes name its source among them.
INTRINSIC(u32, amdgcn_mov_dpp8_i32)(u32 value, u32 sources) {
  const u32 lane = __rosehip_lane_id();
  return readLane(value, (lane & ~7u) | (sources >> 3 * (lane & 7) & 7));
}

// Four bits for each of 16 lanes name its source in `row`. An absent lane's value is not to be had here.
HELPER u32 permuteRow(u32 row, u32 old, u32 value, u32 low, u32 high, bool absentGivesZero) {
  const u32 source = row | ((u64(high) << 32 | low) >> 4 * (__rosehip_lane_id() & 15) & 15);
  const u32 received = readLane(value, source);
  return __rosehip_active_lanes() >> source & 1 ? received : absentGivesZero ? 0 : old;
}
INTRINSIC(u32, amdgcn_permlane16_i32)(u32 old, u32 value, u32 low, u32 high, bool, bool absentGivesZero) {
  return permuteRow(__rosehip_lane_id() & ~15u, old, value, low, high, absentGivesZero);
}
INTRINSIC(u32, amdgcn_permlanex16_i32)(u32 old, u32 value, u32 low, u32 high, bool, bool absentGivesZero) {
  return permuteRow((__rosehip_lane_id() & ~15u) ^ 16, old, value, low, high, absentGivesZero);
}

// The lane that a data-parallel control word names, or -1. A row is 16 lanes.
HELPER int dppSource(int lane, int control) {
  const int wave = __rosehip_wave_size(), row = lane & ~15, column = lane & 15, by = control & 15;
  if (control < 0x100) return (lane & ~3) | (control >> 2 * (lane & 3) & 3);
  switch (control & ~15) {
    case 0x100: return column + by < 16 ? lane + by : -1;
    case 0x110: return column >= by ? lane - by : -1;
    case 0x120: return row | ((column - by) & 15);
    case 0x150: return row | by;
    case 0x160: return lane ^ by;
  }
  switch (control) {
    case 0x130: return lane + 1 < wave ? lane + 1 : -1;
    case 0x134: return (lane + 1) % wave;
    case 0x138: return lane - 1;
    case 0x13c: return (lane + wave - 1) % wave;
    case 0x140: return lane ^ 15;
    case 0x141: return lane ^ 7;
    case 0x142: return row - 1;
    case 0x143: return lane >= 32 ? 31 : -1;
    default: return -1;
  }
}

INTRINSIC(u32, amdgcn_update_dpp_i32)(u32 old, u32 value, int control, u32 rows, u32 banks, bool absentGivesZero) {
  u32 lane = __rosehip_lane_id();
  int source = dppSource(lane, control);
  bool isPresent = (source >= 0) & (__rosehip_active_lanes() >> (source & 63) & 1);
  u32 received = readLane(value, source);
  bool isWritten = rows >> lane / 16 & banks >> lane / 4 % 4 & (isPresent | absentGivesZero);
  return isWritten ? (isPresent ? received : 0) : old;
}
