#include "graph.h"

#include "submit.h"

namespace rosehip::cpu {
namespace {

std::shared_ptr<const Command> copyOf(const Command* command) {
  if (!command) return nullptr;
  const auto words = std::make_shared<uint64_t[]>(command->bytes / sizeof(uint64_t));
  std::memcpy(words.get(), command, command->bytes);
  return {words, reinterpret_cast<const Command*>(words.get())};
}

}  // namespace

Graph::Graph(std::span<const GraphNode> nodes) {
  program_->steps.reserve(nodes.size());
  for (const GraphNode& node : nodes) program_->steps.push_back(copyOf(node.command));
}

Graph::~Graph() {
  program_->release();
  if (lastQueue_) lastQueue_->release();
}

void Graph::update(uint32_t node, const Command* command) {
  std::lock_guard lock(mutex_);
  if (program_->isShared()) {
    auto copy = std::make_unique<Program>();
    copy->steps = program_->steps;
    std::exchange(program_, copy.release())->release();
  }
  program_->steps[node] = copyOf(command);
}

void Graph::appendRun(Queue& queue) {
  std::lock_guard lock(mutex_);
  if (lastQueue_ != &queue) {
    if (lastQueue_) {
      appendWait(queue, *lastQueue_, lastPosition_);
      lastQueue_->release();
    }
    lastQueue_ = queue.retain();
  }
  lastPosition_ = queue.append(QueuedProgram{{Op::kRunGraph, sizeof(QueuedProgram)}, program_->retain()});
}

}  // namespace rosehip::cpu
