#include "warp_hooks.h"

#include "block_watcher.h"
#include "kernel_hooks.h"
#include "word_runs.h"

namespace rosehip::check {
namespace {

ROSEHIP_BEGIN_AVX2

uint32_t lowestOf(uint64_t lanes) { return _tzcnt_u64(lanes); }
uint32_t highestOf(uint64_t lanes) { return 63 - _lzcnt_u64(lanes); }
uint64_t firstOf(uint64_t lanes, uint32_t count) { return _bzhi_u64(lanes, count); }

// One call of a hook. It takes the quickest way that the addresses allow, and leaves to the code
// for single threads each lane that has anything unusual about it.
template <Use kUse>
struct WarpAccess {
  BlockWatcher& watcher;
  abi::Site& site;
  const uintptr_t* starts;
  int64_t stride;
  uint32_t columns;
  uint64_t lanes;
  uint32_t firstThread;
  const void* variable;
  const uint64_t* firstBytes;

  [[gnu::always_inline]] void check() {
    watcher.noteAccess();
    const Window& window = watcher.lastWindowOf(site);
    uint64_t left = lanes;
    if (window.key != &site || !window.region) [[unlikely]] {
      // A lane on its own opens the window for the others.
      for (; left != 0 && (window.key != &site || !window.region); left &= left - 1) checkLane(lowestOf(left));
      if (left == 0) return;
    }
    window.isShared ? checkIn<true>(window, left) : checkIn<false>(window, left);
  }

 private:
  uintptr_t addressOf(uint32_t lane) const { return starts[lane >> lowestOf(columns)] + (lane & (columns - 1)) * stride; }
  Mark markOf(const Window& window, uint32_t lane) const {
    return watcher.now() | mark::by(firstThread + lane) | window.tag;
  }

  template <bool kShared>
  [[gnu::always_inline]] void checkIn(const Window& window, uint64_t left) {
    const uint32_t bytes = site.bytes;
    const bool isWords = bytes == 4 || bytes == 8 || bytes == 16;
    if (kUse == Use::kAtomic || !isWords) return checkLanes<kShared>(window, left);
    if (columns == 1) return checkScattered<kShared>(window, left);
    if (stride == bytes) {
      left = recordRuns<kShared>(window, left, columns);
    } else if (kUse == Use::kRead && stride == 0) {
      left = recordBroadcasts<kShared>(window, left);
    }
    if (left != 0) checkLanes<kShared>(window, left);
  }

  // An index that the compiler could not follow, such as a clamped one, is often linear all the same.
  template <bool kShared>
  [[gnu::noinline]] void checkScattered(const Window& window, uint64_t left) {
    const uint32_t low = lowestOf(left), high = highestOf(left);
    uintptr_t deviation = (starts[high] - starts[low]) ^ (high - low) * site.bytes;
    if (deviation == 0) {
      for (uint32_t lane = low; lane < high; lane++) deviation |= (starts[lane + 1] - starts[lane]) ^ site.bytes;
    }
    if (deviation == 0) left = recordRuns<kShared>(window, left, 64);
    if (left != 0) checkLanes<kShared>(window, left);
  }

  // These two give the lanes that they have not dealt with.

  template <bool kShared>
  [[gnu::always_inline]] uint64_t recordRuns(const Window& window, uint64_t left, uint32_t rowLanes) {
    const uint32_t bytes = site.bytes, shift = lowestOf(kGroupBytes / bytes);  // From groups to lanes.
    static constexpr Marks kLanesOfWords[] = {{}, {0, 0, mark::by(1), mark::by(1)}, {0, mark::by(1), mark::by(2), mark::by(3)}};
    uint64_t refused = 0;
    do {
      const uint32_t first = lowestOf(left);
      const uint32_t count = std::min<uint32_t>(lowestOf(~(left >> first)), rowLanes - (first & (rowLanes - 1)));
      const uintptr_t address = addressOf(first);
      uint32_t done = 0;
      if (isSound(window, address, count * bytes)) [[likely]] {
        const Marks mine = kLanesOfWords[shift] + (markOf(window, first) | mark::kBytes);
        done = WordRuns::tryGroups<kShared, kUse == Use::kWrite>(watcher, window, address, count >> shift, mine,
                                                                 mark::by(1 << shift))
               << shift;
      }
      const uint64_t passed = firstOf(left, first + std::min(count, done + (1 << shift)));
      refused |= passed & ~firstOf(left, first + done);
      left &= ~passed;
    } while (left != 0);
    return refused;
  }

  // Of the lanes of a row that read one address, the first and the last stand for all.
  template <bool kShared>
  [[gnu::always_inline]] uint64_t recordBroadcasts(const Window& window, uint64_t left) {
    uint64_t refused = 0;
    do {
      const uint32_t first = lowestOf(left);
      const uint64_t row = firstOf(left, (first | (columns - 1)) + 1);
      const uintptr_t address = starts[first >> lowestOf(columns)];
      left &= ~row;
      if (!isSound(window, address, site.bytes)) {
        refused |= row;
      } else if (!tryLane<kShared>(window, address, first) ||
                 (!(loadMark(window.cellAt(address).read()) & mark::kSecondIsFar) &&
                  !tryLane<kShared>(window, address, highestOf(row)))) {
        refused |= (row & -row) | uint64_t{1} << highestOf(row);
      }
    } while (left != 0);
    return refused;
  }

  bool isSound(const Window& window, uintptr_t address, uint64_t bytes) const {
    const uint64_t offset = address - window.begin, alignment = std::max<uint32_t>(site.alignment, kWordBytes);
    return offset < window.bytes && offset + bytes <= window.bytes && (address & (alignment - 1)) == 0;
  }

  // For whole words. Doing some of them again is harmless.
  template <bool kShared>
  [[gnu::always_inline]] bool tryLane(const Window& window, uintptr_t address, uint32_t lane) {
    const Mark mine = markOf(window, lane) | mark::kBytes;
    if (kUse != Use::kAtomic && site.bytes % kGroupBytes == 0) {
      const uint64_t groups = site.bytes / kGroupBytes;
      return WordRuns::tryGroups<kShared, kUse == Use::kWrite>(watcher, window, address, groups, Marks{} + mine, 0) == groups;
    }
    for (const uintptr_t end = address + site.bytes; address != end; address += kWordBytes) {
      if (!watcher.tryWord<kShared, kUse>(window, address, mine)) return false;
    }
    return true;
  }

  template <bool kShared>
  [[gnu::noinline]] void checkLanes(const Window& window, uint64_t left) {
    const uint32_t bytes = site.bytes;
    const bool isPlainUpdate = (site.flags & abi::kWrites) && (kShared || !(site.flags & abi::kBlockWide));
    if (kUse == Use::kAtomic && (watcher.hasOrders() || !isPlainUpdate)) {
      // All that follows is for the usual case.
    } else if (bytes == 1 || bytes == 2 || bytes == kWordBytes) {
      const uint64_t misaligned = std::max(site.alignment, bytes) - 1;
      left = recordEach(window, left, [&](const Window& open, uintptr_t address, uint32_t lane) {
        const Mark mine = markOf(open, lane) | mark::bytesAt(address, bytes);
        const bool fits = open.bytes >= bytes && address - open.begin <= open.bytes - bytes && !(address & misaligned);
        return fits && watcher.tryWord<kShared, kUse>(open, address, mine);
      });
    } else if (bytes % kWordBytes == 0) {
      left = recordEach(window, left, [&](const Window&, uintptr_t address, uint32_t lane) {
        return isSound(window, address, bytes) && tryLane<kShared>(window, address, lane);
      });
    }
    for (; left != 0; left &= left - 1) checkLane(lowestOf(left));
  }

  // The copies are what stores to shadow memory cannot alias.
  template <class Try>
  [[gnu::always_inline]] uint64_t recordEach(const Window& window, uint64_t left, Try tryOne) const {
    const Window open = window;
    const WarpAccess access = *this;
    uint64_t refused = 0;
    for (; left != 0; left &= left - 1) {
      if (!tryOne(open, access.addressOf(lowestOf(left)), lowestOf(left))) refused |= left & -left;
    }
    return refused;
  }

  [[gnu::noinline]] void checkLane(uint32_t lane) const {
    const auto* address = reinterpret_cast<const void*>(addressOf(lane));
    watcher.switchTo(firstThread + lane);
    if (kUse == Use::kRead) return checkRead(address, site, variable, site.bytes);
    if (kUse == Use::kAtomic) return checkAtomic(address, &site, variable);
    checkWrite(address, site, variable, site.bytes, firstBytes ? firstBytes[lane] : 0, replacedBy(lane));
  }

  // No lane has stored yet, so what the latest to mark the word will store is not in memory.
  const void* replacedBy(uint32_t lane) const {
    const uintptr_t address = addressOf(lane);
    const Window& window = watcher.lastWindowOf(site);
    if (firstBytes && window.admits(&site, address, site.bytes) && window.region) {
      const Mark written = loadMark(window.cellAt(address).write());
      const uint32_t other = mark::threadOf(written) - firstThread;
      const bool isOfThisCall = other < 64 && (lanes >> other & 1) && addressOf(other) == address &&
                                (written & ~(mark::kBytes | mark::kRedundant)) == markOf(window, other);
      if (isOfThisCall) return &firstBytes[other];
    }
    return reinterpret_cast<const void*>(address);
  }
};

template <Use kUse>
void onWarp(abi::Site* site, const uintptr_t* starts, int64_t stride, uint32_t columns, uint64_t lanes,
            uint32_t firstThread, const void* variable, const uint64_t* firstBytes) {
  WarpAccess<kUse>{BlockWatcher::running(), *site, starts, stride, columns, lanes, firstThread, variable, firstBytes}.check();
}

void onBarrier(abi::Site* site, uint64_t lanes, uint32_t firstThread) {
  BlockWatcher::running().leaveBarrier(*site, lanes, firstThread);
}

ROSEHIP_END_AVX2

}  // namespace

void setWarpHooks(abi::Hooks& hooks) {
  hooks.warpRead = onWarp<Use::kRead>;
  hooks.warpWrite = onWarp<Use::kWrite>;
  hooks.warpAtomic = onWarp<Use::kAtomic>;
  hooks.warpBarrier = onBarrier;
  hooks.thread = [](uint32_t thread) {
    BlockWatcher::running().switchTo(thread);
    BlockWatcher::running().noteAccess();
  };
  hooks.warpMeeting = [](uint64_t lanes, uint32_t firstThread) { BlockWatcher::running().meetAgain(lanes, firstThread); };
  hooks.suspectMask = [](abi::Site* site, uint64_t named, uint64_t present) {
    BlockWatcher::running().checkMask({site, named}, present);
  };
}

}  // namespace rosehip::check
