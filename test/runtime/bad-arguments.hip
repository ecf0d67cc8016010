// Calls each function of the API with one bad argument at a time, in a process of its own, and prints
// every outcome. bad-arguments.test.ts writes calls.inc from the table, and judges the outcomes.
#include <hip/hip_runtime.h>
#include <hip/hip_ext.h>
#include <sys/wait.h>
#include <unistd.h>

#include <climits>
#include <initializer_list>

#include "gate.h"

#pragma clang diagnostic ignored "-Wunused-result"
#pragma clang diagnostic ignored "-Wunused-value"
#pragma clang diagnostic ignored "-Wdeprecated-declarations"

constexpr size_t kBufferBytes = 8192;
__device__ char variable[64];
__global__ void kernel() {}

template <typename Handle, typename Create>
uint64_t make(Create create) {
  Handle handle{};
  create(&handle);
  return reinterpret_cast<uint64_t>(handle);
}

hipGraph_t graph;

// Gives a live object of a kind, or 0 for a kind that this program cannot make.
uint64_t liveHandle(const char* kind) {
  auto is = [&](const char* name) { return strcmp(kind, name) == 0; };
  hipChannelFormatDesc format = hipCreateChannelDesc<float>();
  if (is("stream")) return make<hipStream_t>(hipStreamCreate);
  if (is("event")) return make<hipEvent_t>(hipEventCreate);
  if (is("context")) return make<hipCtx_t>(hipCtxGetCurrent);
  if (is("memPool")) return make<hipMemPool_t>([](auto out) { hipDeviceGetDefaultMemPool(out, 0); });
  if (is("function")) return make<hipFunction_t>([](auto out) { hipGetFuncBySymbol(out, (void*)kernel); });
  if (is("module")) return make<hipModule_t>([](auto out) { hipModuleLoad(out, getenv("MODULE")); });
  if (is("array")) return make<hipArray_t>([&](auto out) { hipMallocArray(out, &format, 8, 8); });
  if (is("mipmappedArray")) {
    return make<hipMipmappedArray_t>([&](auto out) { hipMallocMipmappedArray(out, &format, {8, 8, 0}, 2, 0); });
  }
  if (is("graph")) return reinterpret_cast<uint64_t>(graph);
  if (is("graphNode")) return make<hipGraphNode_t>([](auto out) { hipGraphAddEmptyNode(out, graph, nullptr, 0); });
  if (is("graphExec")) return make<hipGraphExec_t>([](auto out) { hipGraphInstantiateWithFlags(out, graph, 0); });
  if (is("userObject")) {
    return make<hipUserObject_t>([](auto out) { hipUserObjectCreate(out, nullptr, [](void*) {}, 1, 1); });
  }
  return 0;
}

struct Choice {
  const char* label;
  uint64_t value;
};

// The first choice for a parameter is a plausible value, and the others are bad ones.
struct Choices {
  Choices(std::initializer_list<Choice> list) {
    for (const Choice& choice : list) all[count++] = choice;
  }
  Choice all[5];
  int count = 0;
};

uint64_t buffer(int fill = 0) {
  return reinterpret_cast<uint64_t>(memset(pinned<char>(kBufferBytes), fill, kBufferBytes));
}

Choices choicesFor(const char* kind) {
  auto is = [&](const char* name) { return strcmp(kind, name) == 0; };
  auto pointer = [](auto* to) { return Choices{{"good", reinterpret_cast<uint64_t>(to)}, {"null", 0}}; };
  if (is("pointer")) return {{"good", buffer()}, {"null", 0}};
  if (is("kernel")) return pointer(kernel);
  if (is("symbol")) return pointer(variable);
  if (is("callback")) return pointer(+[] {});
  if (is("text")) return pointer("no/such/name");
  if (is("size")) return {{"good", 4}, {"zero", 0}, {"huge", uint64_t{1} << 62}, {"most", SIZE_MAX}};
  if (is("int")) return {{"good", 0}, {"one", 1}, {"negative", uint64_t(-1)}, {"most", INT_MAX}};
  if (is("unsigned")) return {{"good", 0}, {"one", 1}, {"most", UINT_MAX}};
  if (is("struct")) return {{"good", buffer()}, {"most", buffer(0xff)}};
  if (is("other")) return {{"good", 0}};
  uint64_t dead = liveHandle("event");
  hipEventDestroy(reinterpret_cast<hipEvent_t>(dead));
  return {{"good", liveHandle(kind)}, {"null", 0}, {"dead", dead}, {"invented", 0xdeadbeef0}};
}

struct Function {
  const char* name;
  std::initializer_list<const char*> kinds;
  hipError_t (*call)(const uint64_t* values);
};

#include "calls.inc"

// Gives false once the parameter has no such choice.
bool callWith(const Function& function, size_t varied, int choice) {
  hipGraphCreate(&graph, 0);
  uint64_t values[16];
  const char* label = "good";
  for (size_t at = 0; at < function.kinds.size(); at++) {
    Choices choices = choicesFor(function.kinds.begin()[at]);
    if (at == varied && choice >= choices.count) return false;
    if (at == varied) label = choices.all[choice].label;
    values[at] = choices.all[at == varied ? choice : 0].value;
  }
  printf("%s %zu %s ", function.name, varied, label);
  fflush(stdout);
  puts(hipGetErrorName(function.call(values)));
  return true;
}

void exercise(const Function& function) {
  alarm(60);
  callWith(function, 0, 0);
  for (size_t varied = 0; varied < function.kinds.size(); varied++) {
    for (int choice = 1; callWith(function, varied, choice); choice++) {
    }
  }
}

CASE(every_function) {
  for (const Function& function : functions) {
    if (fork() == 0) {
      exercise(function);
      cases::end(0);
    }
    int status;
    wait(&status);
    if (status != 0) printf("crashed(%d)\n", status);
    fflush(stdout);
  }
}
