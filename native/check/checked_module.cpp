#include "checked_module.h"

#include <cstring>

#include "block_watcher.h"
#include "cpu/kernel/services.h"
#include "kernel_hooks.h"
#include "warp_hooks.h"

namespace rosehip::check {
namespace {

abi::Module* findDescriptor(Engine& engine, Module* module) {
  try {
    auto* descriptor = reinterpret_cast<abi::Module*>(engine.findVariable(module, abi::kModuleSymbol));
    return descriptor->version == abi::kVersion ? descriptor : nullptr;
  } catch (const EngineError&) {
    return nullptr;
  }
}

BlockWatcher& watcherFor(const cpu::abi::Context* context) {
  static std::mutex mutex;
  static auto& watchers = *new std::map<const void*, BlockWatcher>;
  std::lock_guard lock(mutex);
  return watchers.try_emplace(context, watchedServices()).first->second;
}

const CheckedKernel& kernelOf(const cpu::abi::Context& context) {
  return *static_cast<const CheckedKernel*>(Launch::owning(context.arguments).kernel);
}

BlockWatcher& watch(cpu::abi::Context& context) {
  if (context.services == &cpu::kServices) {  // The executor has just started a chunk of blocks.
    const Launch& launch = Launch::owning(context.arguments);
    Operation* operation;
    std::memcpy(&operation, reinterpret_cast<const std::byte*>(&launch) + launch.bytes - sizeof(void*), sizeof(void*));
    BlockWatcher& watcher = watcherFor(&context);
    context.shared += BlockWatcher::kSharedMargin;
    watcher.attach(*operation, context, kernelOf(context).code.waveSize);
    context.services = &watcher;
  }
  return *static_cast<BlockWatcher*>(const_cast<cpu::abi::Services*>(context.services));
}

void watchThread(cpu::abi::Context* context) {
  const auto linear = [](const uint32_t(&id)[3], const uint32_t(&shape)[3]) {
    return (uint64_t{id[2]} * shape[1] + id[1]) * shape[0] + id[0];
  };
  BlockWatcher& watcher = watch(*context);
  const uint32_t thread = linear(context->threadId, context->blockDim);
  if (thread == 0) watcher.beginBlock(linear(context->blockId, context->gridDim));
  watcher.switchTo(thread);
  kernelOf(*context).runThread(context);
  if (watcher.endThread()) watcher.endBlock();
}

// Given several blocks, vector code might run them in turns.
bool watchBlocks(cpu::abi::Context* context, uint64_t first, uint64_t count) {
  const CheckedKernel& kernel = kernelOf(*context);
  BlockWatcher& watcher = watch(*context);
  bool suits = true;
  context->shared -= kernel.vectorSharedOffset;
  for (uint64_t block = first; suits && block < first + count; block++) {
    watcher.beginBlock(block);
    suits = kernel.runBlocks(context, block, 1);
    watcher.endBlock();
  }
  context->shared += kernel.vectorSharedOffset;
  return suits;
}

}  // namespace

CheckedModule::CheckedModule(Engine& engine, int device, std::span<const std::byte> image)
    : inner(engine.loadModule(device, image)), engine_(engine) {
  descriptor_ = findDescriptor(engine, inner);
  if (!descriptor_) return;
  setThreadHooks(descriptor_->hooks);
  setWarpHooks(descriptor_->hooks);
  for (const abi::Variable& variable : std::span(descriptor_->variables, descriptor_->variableCount)) {
    const auto kind = variable.isReadOnly ? Region::Kind::kConstant : Region::Kind::kVariable;
    auto region = std::make_unique<Region>(kind, device, uintptr_t(variable.address), variable.bytes);
    region->name = variable.name;
    variables_.push_back(regions().add(std::move(region)).begin);
  }
}

CheckedModule::~CheckedModule() {
  for (uintptr_t address : variables_) regions().remove(address);
  engine_.unloadModule(inner);
}

CheckedKernel& CheckedModule::kernel(const std::string& symbol) {
  const auto& plain = *static_cast<cpu::Kernel*>(engine_.findKernel(inner, symbol));
  std::lock_guard lock(mutex_);
  const auto [entry, isNew] = kernels_.try_emplace(symbol);
  CheckedKernel& kernel = entry->second;
  if (!isNew) return kernel;
  kernel.code = plain.code;
  kernel.symbol = symbol;
  kernel.name = new std::string(plain.readableName());
  if (!descriptor_) return kernel;
  kernel.runThread = std::exchange(kernel.code.runThread, watchThread);
  if (kernel.code.runBlocks) kernel.runBlocks = std::exchange(kernel.code.runBlocks, watchBlocks);
  kernel.vectorSharedOffset = descriptor_->vectorSharedOffset;
  return kernel;
}

}  // namespace rosehip::check
