// Foreign calls run as a kernel whose blocks are their tasks. So they share the workers, the masks, the large stacks
// and the handling of faults with all other kernels.
#include <cstdlib>

#include "../../engine/engine.h"
#include "../../system/library_work.h"
#include "faults.h"
#include "module.h"

namespace rosehip {
namespace {

constexpr size_t kScratchAlignment = 64;

struct OnWorker final : library::Surroundings {};

bool runTasks(cpu::abi::Context* context, uint64_t first, uint64_t count) {
  const auto& program = *reinterpret_cast<const library::Program*>(context->arguments);
  OnWorker worker;
  const bool needsHeap = program.scratchBytes > cpu::abi::kSharedAreaBytes;
  void* heap = nullptr;
  if (needsHeap && posix_memalign(&heap, kScratchAlignment, program.scratchBytes) != 0) context->services->trap();
  worker.scratch = needsHeap ? static_cast<std::byte*>(heap) : context->shared;
  for (uint64_t block = first; block < first + count; block++) {
    context->blockId[0] = block % program.taskCount;
    context->blockId[1] = worker.repeat = block / program.taskCount;
    context->blockId[2] = 0;
    library::runTask(program, context->blockId[0], worker);
  }
  free(heap);
  return true;
}

}  // namespace

Kernel* createForeignCpuKernel(const std::string& name) {
  cpu::catchKernelFaults();
  auto* kernel = new cpu::Kernel{};
  kernel->code.runBlocks = runTasks;
  kernel->code.chunkHint = 1;
  kernel->symbol = name;
  return kernel;
}

}  // namespace rosehip
