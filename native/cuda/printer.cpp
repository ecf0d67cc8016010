#include "printer.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <deque>
#include <span>
#include <thread>
#include <utility>

#include "../cpu/kernel/format.h"
#include "../cpu/system/threads.h"
#include "../engine/engine.h"
#include "driver.h"
#include "errors.h"
#include "pinned_pages.h"

namespace rosehip::cuda {

using namespace printing;
using namespace std::chrono_literals;

namespace {

// A kernel cannot wake a thread, so ours polls: all the time just after a line, and ever less later.
constexpr auto kEagerTime = 200us, kLongestSleep = 2000us;

struct alignas(4096) MailboxPages {
  Mailbox mailbox;
};

struct Piece {
  std::string bytes;
  unsigned argumentOffset;
};

Piece takePiece(std::span<const Word>& words) {
  const auto header = std::bit_cast<PieceHeader>(words.front());
  Piece piece{{reinterpret_cast<const char*>(words.data() + 1), header.bytes}, header.argumentOffset};
  words = words.subspan(1 + (header.bytes + sizeof(Word) - 1) / sizeof(Word));
  return piece;
}

std::string textOf(std::span<const Word> words) {
  const std::string format = takePiece(words).bytes;
  std::string arguments = takePiece(words).bytes;
  if (arguments.empty()) arguments.resize(format.size() * sizeof(Word));  // The format may still ask for some.
  std::deque<Piece> strings;
  while (!words.empty()) {
    const Piece& string = strings.emplace_back(takePiece(words));
    const char* const copy = string.bytes.c_str();
    std::memcpy(&arguments[string.argumentOffset], &copy, sizeof copy);
  }
  return cpu::formatDeviceText(format.c_str(), reinterpret_cast<const std::byte*>(arguments.data()));
}

}  // namespace

// The mailbox is our own memory. The driver's would vanish under the thread as the process exits.
Printer::Printer() : mailbox_(&(new MailboxPages{})->mailbox) {
  const uint64_t mailbox = pinnedPages().pin(reinterpret_cast<uint64_t>(mailbox_), sizeof(MailboxPages));
  uint64_t locks = 0;
  driver().allocate(&locks, kSlots * sizeof(unsigned));
  driver().fill32(locks, 0, kSlots, nullptr);
  driver().drainStream(nullptr);
  channel_ = {reinterpret_cast<Mailbox*>(mailbox), reinterpret_cast<unsigned*>(locks)};
  if (!cpu::startThread("rosehip-printf", [this] { watch(); })) {
    throw EngineError(hipErrorOutOfMemory, "the system refuses a thread for printf");
  }
}

void Printer::watch() {
  using Clock = std::chrono::steady_clock;
  for (auto lastBusy = Clock::now();;) {
    if (servePosted()) lastBusy = Clock::now();
    const auto idle = Clock::now() - lastBusy;
    if (idle > kEagerTime) std::this_thread::sleep_for(std::min<Clock::duration>(idle / 8, kLongestSleep));
  }
}

bool Printer::servePosted() {
  std::vector<unsigned> served;
  for (unsigned index = 0; index < kSlots; index++) {
    const unsigned lanes = std::atomic_ref(mailbox_->postingLanes[index]).load(std::memory_order_acquire);
    if (lanes == 0) continue;
    serve(index, lanes);
    served.push_back(index);
  }
  if (served.empty()) return false;
  std::fflush(stdout);
  for (const unsigned index : served) {
    std::atomic_ref(mailbox_->postingLanes[index]).store(0, std::memory_order_release);
  }
  return true;
}

void Printer::serve(unsigned slotIndex, unsigned lanes) {
  Slot& slot = mailbox_->slots[slotIndex];
  auto& messages = messages_[slotIndex];
  bool continues = false;
  for (unsigned lane = 0; lane < kLanes; lane++) {
    if ((lanes >> lane & 1) == 0) continue;
    const unsigned count = slot.counts[lane];
    for (unsigned word = 0; word < (count & ~kContinues); word++) messages[lane].push_back(slot.words[word][lane]);
    continues |= (count & kContinues) != 0;
  }
  if (continues) return;

  for (unsigned lane = 0; lane < kLanes; lane++) {
    if (messages[lane].empty()) continue;
    const std::string text = textOf(std::exchange(messages[lane], {}));
    std::fwrite(text.data(), 1, text.size(), stdout);
    slot.lengths[lane] = text.size();
  }
}

}  // namespace rosehip::cuda
