// Device printf.
#pragma once
#include <cstddef>
#include <string>

namespace rosehip::cpu {

// `arguments` holds the promoted arguments, each at its natural alignment.
std::string formatDeviceText(const char* format, const std::byte* arguments);

}  // namespace rosehip::cpu
