#include "module.h"

#include <cxxabi.h>

#include "../../x86/features.h"
#include "../profile/count_file.h"
#include "../profile/observer.h"

namespace rosehip::cpu {

std::string Kernel::readableName() const {
  char* demangled = __cxxabiv1::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr);
  const std::string name = demangled && symbol.starts_with("_Z") ? demangled : symbol;
  free(demangled);
  return name;
}

Kernel& Module::kernel(const std::string& symbol) {
  const auto& code = *static_cast<const abi::Kernel*>(addressOf(abi::kKernelPrefix + symbol));
  std::lock_guard lock(mutex_);
  const auto [entry, isNew] = kernels_.try_emplace(symbol);
  Kernel& kernel = entry->second;
  if (isNew) {
    kernel.code = code;
    kernel.symbol = symbol;
    if (code.isa > x86::supportedIsa()) kernel.code.runBlocks = nullptr;
    const auto* late = static_cast<const abi::LateKernel*>(library_.find(abi::kLatePrefix + symbol));
    if (late) kernel.late = LateCode::open(*late, symbol, kernel.readableName());
    if (profile::isCounting() && !library_.find("__rosehip_own_code")) {
      kernel.profileKey = profile::enrol(kernel, library_.find(abi::kProfiledSymbol));
    }
  }
  return kernel;
}

}  // namespace rosehip::cpu
