// Kernels and helpers that the graph cases share. A Log shows the order in which nodes ran.
#pragma once
#include <hip/hip_runtime.h>

#include <atomic>
#include <initializer_list>
#include <thread>
#include <vector>

#include "objects.h"

struct Log {
  int count;
  int entries[4096];

  bool is(std::initializer_list<int> expected) const {
    return std::vector<int>(entries, entries + count) == std::vector<int>(expected);
  }
};

static __global__ void note(Log* log, int entry) { log->entries[atomicAdd_system(&log->count, 1)] = entry; }
static __global__ void addTo(int* value, int amount) { *value += amount; }

inline hipGraph_t newGraph() {
  hipGraph_t graph;
  HIP_OK(hipGraphCreate(&graph, 0));
  return graph;
}

using Nodes = std::vector<hipGraphNode_t>;

// The parameters of a launch of `note`.
struct Note {
  Note(Log* log, int entry) : log(log), entry(entry) {}
  Log* log;
  int entry;
  void* arguments[2] = {&log, &entry};
  hipKernelNodeParams params{dim3(1), nullptr, reinterpret_cast<void*>(note), dim3(1), arguments, 0};
};

inline hipGraphNode_t addNote(hipGraph_t graph, Log* log, int entry, const Nodes& after = {}) {
  hipGraphNode_t node;
  Note launch(log, entry);
  HIP_OK(hipGraphAddKernelNode(&node, graph, after.data(), after.size(), &launch.params));
  return node;
}

inline hipGraphExec_t instantiate(hipGraph_t graph, unsigned long long flags = 0) {
  hipGraphExec_t instance;
  HIP_OK(hipGraphInstantiateWithFlags(&instance, graph, flags));
  return instance;
}

inline void runAndWait(hipGraphExec_t instance, hipStream_t stream = nullptr) {
  HIP_OK(hipGraphLaunch(instance, stream));
  HIP_OK(hipStreamSynchronize(stream));
}

inline Nodes nodesOf(hipGraph_t graph) {
  size_t count;
  HIP_OK(hipGraphGetNodes(graph, nullptr, &count));
  Nodes nodes(count);
  HIP_OK(hipGraphGetNodes(graph, nodes.data(), &count));
  return nodes;
}

inline size_t edgeCount(hipGraph_t graph) {
  size_t count;
  HIP_OK(hipGraphGetEdges(graph, nullptr, nullptr, &count));
  return count;
}

// Holds a stream until it is opened.
struct Gate {
  std::atomic<bool> isOpen{false};

  explicit Gate(hipStream_t stream) {
    const auto hold = [](void* gate) {
      while (!static_cast<Gate*>(gate)->isOpen) std::this_thread::yield();
    };
    HIP_OK(hipLaunchHostFunc(stream, hold, this));
  }
};
