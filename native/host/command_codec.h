// Turns the core's command objects (src/runtime/commands.ts) into an engine's structs.
#pragma once
#include <new>

#include "channel.h"
#include "convert.h"

namespace rosehip::host {

// Appends a zeroed command, with room after it.
template <typename T>
T& appendCommand(Bytes& bytes, Op op, size_t trailingBytes = 0) {
  size_t offset = bytes.size();
  size_t size = sizeof(T) + (trailingBytes + 7) / 8 * 8;
  bytes.resize(offset + size);
  T& command = *new (&bytes[offset]) T;
  command.op = op;
  command.bytes = static_cast<uint32_t>(size);
  return command;
}

struct EncodedCommand {
  Op op;
  // What the command needs to stay alive until it is submitted.
  SharedFence* fence = nullptr;
  SharedGraph* graph = nullptr;
};

EncodedCommand encodeCommand(JSValueConst command, Bytes& bytes);

}  // namespace rosehip::host
