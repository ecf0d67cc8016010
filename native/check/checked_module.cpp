#include "checked_module.h"

#include <cstring>

#include "block_watcher.h"
#include "cpu/kernel/services.h"
#include "kernel_hooks.h"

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

void watchThread(cpu::abi::Context* context) {
  const auto& launch = *(reinterpret_cast<const Launch*>(context->arguments) - 1);
  const auto& kernel = *static_cast<const CheckedKernel*>(launch.kernel);
  if (context->services == &cpu::kServices) {  // The executor has just started a chunk of blocks.
    Operation* operation;
    std::memcpy(&operation, reinterpret_cast<const std::byte*>(&launch) + launch.bytes - sizeof(void*), sizeof(void*));
    BlockWatcher& watcher = watcherFor(context);
    watcher.attach(*operation, *context, kernel.code.waveSize);
    context->services = &watcher;
  }
  const auto linear = [](const uint32_t (&id)[3], const uint32_t (&shape)[3]) {
    return (uint64_t{id[2]} * shape[1] + id[1]) * shape[0] + id[0];
  };
  BlockWatcher& watcher = *static_cast<BlockWatcher*>(const_cast<cpu::abi::Services*>(context->services));
  const uint32_t thread = linear(context->threadId, context->blockDim);
  if (thread == 0) watcher.beginBlock(linear(context->blockId, context->gridDim));
  watcher.switchTo(thread);
  kernel.runThread(context);
  watcher.endThread();
}

}  // namespace

CheckedModule::CheckedModule(Engine& engine, int device, std::span<const std::byte> image)
    : inner(engine.loadModule(device, image)), engine_(engine) {
  abi::Module* descriptor = findDescriptor(engine, inner);
  if (!descriptor) return;
  isInstrumented_ = true;
  descriptor->hooks = kHooks;
  for (const abi::Variable& variable : std::span(descriptor->variables, descriptor->variableCount)) {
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
  if (isInstrumented_) kernel.runThread = std::exchange(kernel.code.runThread, watchThread);
  return kernel;
}

}  // namespace rosehip::check
