// A prepared graph is its commands in dependency order. Each of them may use every compute unit,
// so branches run one after another, at the cost of a function call each.
#pragma once
#include <memory>

#include "queue.h"

namespace rosehip::cpu {

// What one run does. Runs that were submitted share it, so it is copied before an update.
class Program : public Counted<Program> {
 public:
  std::vector<std::shared_ptr<const Command>> steps;  // Null for a node that does nothing.
};

class Graph : public rosehip::Graph {
 public:
  explicit Graph(std::span<const GraphNode> nodes);
  ~Graph();

  void update(uint32_t node, const Command* command);
  // Appends a run, which starts only after the previous one, whatever queue that is on.
  void appendRun(Queue& queue);

 private:
  std::mutex mutex_;
  Program* program_ = new Program;
  Queue* lastQueue_ = nullptr;
  uint64_t lastPosition_ = 0;
};

}  // namespace rosehip::cpu
