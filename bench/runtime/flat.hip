// Shows that the runtime's costs do not grow with use. Each line is a label, a figure for little use, and the
// same figure for much: microseconds a call, or resident megabytes.
#include <chrono>
#include <vector>

#include "hip_check.h"

__global__ void empty() {}

double residentMegabytes() {
  FILE* statm = fopen("/proc/self/statm", "r");
  long pages = 0;
  if (fscanf(statm, "%*d %ld", &pages) != 1) exit(1);
  fclose(statm);
  return pages * 4096 / 1e6;
}

template <typename Cycle>
void showMemory(const char* label, int cycles, Cycle cycle) {
  double early = 0;
  for (int done = 1; done <= cycles; done++) {
    cycle();
    if (done == cycles / 100) early = residentMegabytes();
  }
  must(hipDeviceSynchronize());
  printf("%s\t%f\t%f\n", label, early, residentMegabytes());
  fflush(stdout);
}

template <typename Action>
double leastMicroseconds(Action action) {
  constexpr int calls = 100;
  double least = 1e9;
  for (int run = 0; run < 10; run++) {
    auto start = std::chrono::steady_clock::now();
    for (int call = 0; call < calls; call++) action();
    std::chrono::duration<double, std::micro> elapsed = std::chrono::steady_clock::now() - start;
    least = std::min(least, elapsed.count());
  }
  return least / calls;
}

// Times `use` among `few` live objects, and among `many`.
template <typename Create, typename Destroy, typename Use>
void showCost(const char* label, size_t few, size_t many, Create create, Destroy destroy, Use use) {
  std::vector<decltype(create())> live;
  printf("%s", label);
  for (size_t count : {few, many}) {
    while (live.size() < count) live.push_back(create());
    size_t turn = 0;
    printf("\t%f", leastMicroseconds([&] {
             auto& object = live[(turn += 7919) % count];
             must(destroy(object));
             use(object = create());
           }));
  }
  for (auto object : live) must(destroy(object));
  printf("\n");
  fflush(stdout);
}

void* newMemory() {
  void* memory;
  must(hipMalloc(&memory, 256));
  return memory;
}

hipEvent_t newEvent() {
  hipEvent_t event;
  must(hipEventCreate(&event));
  must(hipEventRecord(event));
  return event;
}

hipStream_t newStream() {
  hipStream_t stream;
  must(hipStreamCreate(&stream));
  empty<<<1, 1, 0, stream>>>();
  return stream;
}

hipGraphNode_t newNode(hipGraph_t graph) {
  hipGraphNode_t node;
  hipKernelNodeParams parameters{1, nullptr, reinterpret_cast<void*>(empty), 1, nullptr, 0};
  must(hipGraphAddKernelNode(&node, graph, nullptr, 0, &parameters));
  return node;
}

void cycleGraph() {
  hipGraph_t graph;
  hipGraphExec_t instance;
  must(hipGraphCreate(&graph, 0));
  newNode(graph);
  must(hipGraphInstantiateWithFlags(&instance, graph, 0));
  must(hipGraphLaunch(instance, nullptr));
  must(hipGraphExecDestroy(instance));
  must(hipGraphDestroy(graph));
}

// An argument divides the counts of cycles, for a quick look.
int main(int argc, char** argv) {
  int million = 1'000'000 / (argc > 1 ? atoi(argv[1]) : 1);
  showMemory("MB, 10 million launches", 10 * million, [] { empty<<<1, 1>>>(); });
  showMemory("MB, a million allocations", million, [] { must(hipFree(newMemory())); });
  showMemory("MB, a million events", million, [] { must(hipEventDestroy(newEvent())); });
  showMemory("MB, a million streams", million, [] { must(hipStreamDestroy(newStream())); });
  showMemory("MB, a million graphs", million, cycleGraph);

  auto freeMemory = [](void* memory) { return hipFree(memory); };
  showCost("µs, 10,000 to 100,000 allocations", 10'000, 100'000, newMemory, freeMemory,
           [](void* memory) { must(hipMemset(memory, 0, 4)); });
  showCost("µs, 10,000 to 100,000 events", 10'000, 100'000, newEvent, hipEventDestroy,
           [](hipEvent_t event) { must(hipEventSynchronize(event)); });
  hipGraph_t graph;
  must(hipGraphCreate(&graph, 0));
  showCost("µs, 10,000 to 100,000 graph nodes", 10'000, 100'000, [&] { return newNode(graph); }, hipGraphDestroyNode,
           [](hipGraphNode_t) {});
  showCost("µs, 10 to 10,000 streams", 10, 10'000, newStream, hipStreamDestroy, [](hipStream_t) {
    empty<<<1, 1>>>();
    must(hipDeviceSynchronize());
  });
}
