// Reads and edits the PTX that src/compiler/ptx writes.
#pragma once
#include <string>
#include <string_view>
#include <vector>

namespace rosehip::cuda {

struct PtxEntry {
  std::string name;
  std::string_view parameters;  // With their parentheses.
  std::string_view body;        // With its braces, after any directives.
  bool isBounded;
};

std::vector<PtxEntry> findEntries(std::string_view ptx);

// A copy of an entry under another name, with few enough registers for blocks of `threads`.
std::string boundedCopy(const PtxEntry& entry, const std::string& name, int threads);

}  // namespace rosehip::cuda
