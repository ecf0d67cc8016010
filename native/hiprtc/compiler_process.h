// The compiler runs as a process of its own, which src/compiler/rtc answers for.
#pragma once
#include <string>
#include <vector>

namespace rosehip::rtc {

struct Field {
  std::string tag;
  std::string value;
};
using Message = std::vector<Field>;

// Whatever goes wrong comes back as a "log" field in an answer that has no "done" field.
Message askCompiler(const Message& request);

}  // namespace rosehip::rtc
