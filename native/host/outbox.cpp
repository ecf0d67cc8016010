#include "outbox.h"

#include <cstdio>

namespace rosehip::host {

void Outbox::hold(Shared& object) {
  adopt(object);
  object.retain();
}

Ticket Outbox::place(Channel& channel, size_t offset, Ticket after) {
  bool continuesBatch = !batches_.empty() && batches_.back().ticket.channel == &channel;
  if (!continuesBatch || !after.isSubmitted()) {
    hold(channel);
    batches_.push_back({.ticket = {}, .after = after, .offset = offset});
    batches_.back().ticket = channel.issue();
  }
  return batches_.back().ticket;
}

void Outbox::publish() {
  for (size_t i = 0; i < batches_.size(); i++) {
    Batch& batch = batches_[i];
    size_t end = i + 1 < batches_.size() ? batches_[i + 1].offset : bytes_.size();
    batch.commands = {bytes_.data() + batch.offset, end - batch.offset};
    batch.ticket.channel->publish(batch);
  }
}

std::optional<EngineError> Outbox::deliver() {
  std::optional<EngineError> error;
  for (Batch& batch : batches_) {
    batch.ticket.submit();
    if (batch.error && !error) error = batch.error;
  }
  batches_.clear();
  bytes_.clear();
  for (Shared* object : held_) object->release();
  held_.clear();
  if (!reports_.empty()) [[unlikely]] {
    fputs(reports_.c_str(), stderr);
    reports_.clear();
  }
  return error;
}

}  // namespace rosehip::host
