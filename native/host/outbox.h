// What one step of the core leaves for its thread to do after unlocking.
#pragma once
#include <string>

#include "channel.h"

namespace rosehip::host {

class Outbox {
 public:
  // Under the lock, append a command to these bytes and then place it.
  std::vector<std::byte>& bytes() { return bytes_; }
  // Puts the command at `offset` in the channel, to be submitted no sooner than `after`.
  Ticket place(Channel& channel, size_t offset, Ticket after = {});
  // Takes over a reference, and releases it once the commands are submitted.
  void adopt(Shared& object) { held_.push_back(&object); }
  void hold(Shared& object);
  void report(const std::string& line) { reports_.append(line).push_back('\n'); }

  // The last thing before unlocking.
  void publish();
  // Gives the first failure, if there is one.
  std::optional<EngineError> deliver();

 private:
  std::vector<std::byte> bytes_;
  std::vector<Batch> batches_;
  std::vector<Shared*> held_;
  std::string reports_;
};

}  // namespace rosehip::host
