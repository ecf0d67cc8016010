// Prepared graphs, as the core's Engine interface has them.
#include "command_codec.h"
#include "thread_state.h"

namespace rosehip::host {

// Empty for a node that runs nothing.
struct NodeCommand {
  Bytes bytes;
  const Command* get() const { return bytes.empty() ? nullptr : reinterpret_cast<const Command*>(bytes.data()); }
};

struct Node {
  NodeCommand command;
  std::vector<uint32_t> dependencies;
};

template <>
struct Convert<NodeCommand> {
  static NodeCommand from(JSValueConst value) {
    NodeCommand command;
    if (!JS_IsUndefined(value)) encodeCommand(value, command.bytes);
    return command;
  }
};

template <>
struct Convert<Node> {
  static Node from(JSValueConst value) {
    return {field<"command", NodeCommand>(value), field<"dependencies", std::vector<uint32_t>>(value)};
  }
};

namespace {

SharedGraph* createGraph(int device, const std::vector<Node>& nodes) {
  std::vector<GraphNode> views;
  views.reserve(nodes.size());
  for (const Node& node : nodes) views.push_back({node.command.get(), node.dependencies});
  return new SharedGraph(engine().createGraph(device, views));
}

void updateGraphNode(Ref<SharedGraph> graph, uint32_t node, const NodeCommand& command) {
  engine().updateGraphNode(graph->graph, node, command.get());
}

void releaseGraph(SharedGraph* graph) {
  thisThread().outbox.adopt(*graph);
}

const Bindings kGraphs{
    "engine",
    {
        blocking<&createGraph>("createGraph"),
        blocking<&updateGraphNode>("updateGraphNode"),
        quick<&releaseGraph>("releaseGraph"),
    },
};

}  // namespace
}  // namespace rosehip::host
