#include "ptx_text.h"

namespace rosehip::cuda {

namespace {

constexpr std::string_view kEntryStart = "\n.visible .entry ", kBodyEnd = "\n}\n";

}  // namespace

std::vector<PtxEntry> findEntries(std::string_view ptx) {
  constexpr size_t kNone = std::string_view::npos;
  std::vector<PtxEntry> entries;
  for (size_t start = ptx.find(kEntryStart); start != kNone; start = ptx.find(kEntryStart, start)) {
    start += kEntryStart.size();
    const size_t open = ptx.find('(', start), close = ptx.find(')', open), brace = ptx.find_first_of("{;", close);
    if (brace == kNone || ptx[brace] == ';') continue;  // Only a declaration.
    const size_t end = ptx.find(kBodyEnd, brace);
    if (end == kNone) break;
    entries.push_back({.name = std::string(ptx.substr(start, open - start)),
                       .parameters = ptx.substr(open, close + 1 - open),
                       .body = ptx.substr(brace, end + kBodyEnd.size() - brace),
                       .isBounded = ptx.substr(close, brace - close).find(".maxntid") != kNone});
  }
  return entries;
}

std::string boundedCopy(const PtxEntry& entry, const std::string& name, int threads) {
  return std::string(kEntryStart).append(name).append(entry.parameters) + "\n.maxntid " + std::to_string(threads) +
         "\n" + std::string(entry.body);
}

}  // namespace rosehip::cuda
