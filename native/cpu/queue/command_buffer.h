// A queue's commands, in a chain of segments. One thread appends while another reads, with no
// lock: the queue's counts tell the reader how many commands are safe to read.
#pragma once
#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

#include "../../engine/commands.h"
#include "../system/spin.h"

namespace rosehip::cpu {

class CommandBuffer {
 public:
  CommandBuffer() = default;
  CommandBuffer(const CommandBuffer&) = delete;
  ~CommandBuffer() { operator delete(readSegment_); }  // It is empty, so only the last segment is left.

  void append(const Command& command) {
    if (size_t(writeEnd_ - write_) < command.bytes + sizeof(Link)) addSegment(command.bytes + sizeof(Link));
    std::memcpy(write_, &command, command.bytes);
    write_ += command.bytes;
  }

  // The buffer must hold a command. It stays in place until the `front` after the next `pop`.
  const Command& front() {
    const Command* command = reinterpret_cast<const Command*>(read_);
    if (command->bytes != 0) return *command;
    read_ = static_cast<const Link*>(command)->next;
    operator delete(std::exchange(readSegment_, read_));
    return *reinterpret_cast<const Command*>(read_);
  }

  void pop() { read_ += front().bytes; }

 private:
  // Ends a segment. No real command has zero bytes.
  struct Link : Command {
    std::byte* next;
  };

  static constexpr size_t kLargestSegment = 32 << 10;

  // Segments start small, since a program may have thousands of streams that do little.
  void addSegment(size_t neededBytes) {
    segmentBytes_ = std::min(2 * segmentBytes_, kLargestSegment);
    const size_t bytes = std::max(segmentBytes_, neededBytes);
    auto* segment = static_cast<std::byte*>(operator new(bytes));
    new (write_) Link{{Op::kLaunch, 0}, segment};
    write_ = segment;
    writeEnd_ = segment + bytes;
  }

  alignas(Link) std::byte firstLink_[sizeof(Link)];
  std::byte* write_ = firstLink_;
  std::byte* writeEnd_ = firstLink_ + sizeof(Link);
  size_t segmentBytes_ = 256;

  alignas(kCacheLine) std::byte* read_ = firstLink_;
  std::byte* readSegment_ = nullptr;
};

}  // namespace rosehip::cpu
