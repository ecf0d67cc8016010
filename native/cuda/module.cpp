#include "module.h"

#include <algorithm>

#include "errors.h"

namespace rosehip::cuda {

namespace {

// Follows a kernel's symbol in the name of a variable whose size counts, in 16-byte units, the shared
// memory that src/compiler/ptx/large-shared.ts moved.
constexpr char kMovedSharedSuffix[] = "$moved_shared";
constexpr uint32_t kMovedSharedUnit = 16;

}  // namespace

int CudaKernel::attribute(api::FunctionAttribute which) const {
  int value = 0;
  driver().functionAttribute(&value, which, function);
  return value;
}

KernelResources CudaKernel::resources() const {
  device->makeCurrent();
  return {.registers = static_cast<uint32_t>(attribute(api::FunctionAttribute::kRegisters)),
          .privateBytes = static_cast<uint32_t>(attribute(api::FunctionAttribute::kLocalBytes)),
          .maxThreadsPerBlock = static_cast<uint32_t>(attribute(api::FunctionAttribute::kMaxThreads))};
}

uint32_t CudaKernel::residentBlocks(uint32_t blockSize, uint32_t dynamicSharedBytes) const {
  device->makeCurrent();
  int blocks = 0;
  driver().residentBlocks(&blocks, function, blockSize, size_t{dynamicSharedBytes} + movedSharedBytes);
  return blocks;
}

CudaModule::CudaModule(Device& device, std::span<const std::byte> ptx) : device_(device), epoch_(device.epoch()) {
  device.makeCurrent();
  const std::string text(reinterpret_cast<const char*>(ptx.data()), ptx.size());
  char log[1024] = {};
  int options[] = {api::kJitErrorLog, api::kJitErrorLogBytes};
  void* values[] = {log, reinterpret_cast<void*>(sizeof log - 1)};
  const int status = driver().loadModule.attempt(&module_, text.c_str(), std::size(options), options, values);
  if (status != api::kSuccess) {
    std::ranges::replace(log, '\n', ' ');
    throw EngineError(hipErrorOf(status), "the driver cannot load the module: " + describeStatus(status) + " " + log);
  }
  loadAllKernels();
}

CudaModule::~CudaModule() {
  if (epoch_ != device_.epoch()) return;
  driver().setContext.attempt(device_.context());
  driver().unloadModule.attempt(module_);
}

// Loading a kernel later may wait for the device, which deadlocks if a running kernel waits for that one.
void CudaModule::loadAllKernels() {
  unsigned count = 0;
  if (driver().countFunctions.attempt(&count, module_) != api::kSuccess || count == 0) return;
  std::vector<api::Function> functions(count);
  if (driver().listFunctions.attempt(functions.data(), count, module_) != api::kSuccess) return;
  for (const api::Function function : functions) driver().loadFunction.attempt(function);
}

CudaKernel* CudaModule::findKernel(const std::string& symbol) {
  const std::lock_guard lock(mutex_);
  if (const auto found = kernels_.find(symbol); found != kernels_.end()) return &found->second;

  device_.makeCurrent();
  CudaKernel kernel{{}, &device_, nullptr, lastingKernelName(symbol), 0};
  driver().findFunction(&kernel.function, module_, symbol.c_str());
  size_t movedUnits = 0;
  driver().findGlobal.attempt(nullptr, &movedUnits, module_, (symbol + kMovedSharedSuffix).c_str());
  kernel.movedSharedBytes = movedUnits * kMovedSharedUnit;

  // HIP has no opt-in for large amounts of shared memory.
  const int staticBytes = kernel.attribute(api::FunctionAttribute::kStaticSharedBytes);
  driver().setFunctionAttribute(kernel.function, api::FunctionAttribute::kMaxDynamicSharedBytes,
                                device_.attribute(api::kSharedBytesOptIn) - staticBytes);
  return &kernels_.emplace(symbol, kernel).first->second;
}

uint64_t CudaModule::findVariable(const std::string& symbol) {
  device_.makeCurrent();
  uint64_t address = 0;
  driver().findGlobal(&address, nullptr, module_, symbol.c_str());
  return address;
}

}  // namespace rosehip::cuda
