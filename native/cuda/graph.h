// Keeps a graph's commands, so that it can be instantiated again: for a stream with a CU mask, or
// after a change that CUDA cannot make in place.
#pragma once
#include "errors.h"
#include "graph_instance.h"
#include "stream.h"

namespace rosehip::cuda {

class CudaGraph final : public Graph {
 public:
  CudaGraph(Device& device, std::span<const GraphNode> nodes);

  void update(uint32_t node, const Command* command);
  void launch(const std::shared_ptr<Stream>& stream, RecentKernels& recentKernels);

 private:
  struct StoredNode {
    std::vector<uint64_t> words;  // The command, or nothing.
    std::vector<uint32_t> dependencies;

    const Command* command() const { return words.empty() ? nullptr : reinterpret_cast<const Command*>(words.data()); }
  };

  void store(StoredNode& node, const Command* command);
  Partition* partition() const { return lastStream_ ? lastStream_->partition.get() : nullptr; }
  api::Context enterContext();
  void instantiate();
  void followLastRun(const Stream& stream);

  Device& device_;
  std::mutex mutex_;
  std::vector<StoredNode> nodes_;
  const std::string* name_ = nullptr;  // Of its only kernel, else a phrase for all of them.
  std::shared_ptr<Stream> lastStream_;
  std::unique_ptr<GraphInstance> instance_;
  bool movesMemory_ = false;
  uint64_t unmapsSeen_ = 0;
};

}  // namespace rosehip::cuda
