#include "marks.h"

#include <sys/mman.h>
#include <unistd.h>

#include <map>

#include "findings.h"

namespace rosehip::check {
namespace {

constexpr uint64_t kChunkLimit = (uint64_t{1} << (64 - mark::kTickShift)) / TickChunk::kTicks - 1;

std::mutex chunkLock;
uint32_t chunksTaken = 1;  // The first would hold tick zero.

struct Sites {
  std::mutex mutex;
  std::vector<Site> numbered{mark::kSiteLimit};
  // Each device loads its own copy of a module, and a template has a copy for each use.
  std::map<std::tuple<std::string, std::string, uint32_t, uint32_t, uint32_t, const void*>, uint32_t> numbers;
};

Sites& sites() {
  static Sites& sites = *new Sites;
  return sites;
}

uint32_t enter(Site site) {
  std::lock_guard lock(sites().mutex);
  auto& numbers = sites().numbers;
  const auto [entry, isNew] =
      numbers.try_emplace({site.file, site.variable, site.line, site.column, site.flags, site.returnAddress});
  if (isNew && numbers.size() < mark::kSiteLimit) {
    entry->second = numbers.size();
    flagsOfSites[entry->second] = site.flags;
    sites().numbered[entry->second] = std::move(site);
  }
  return entry->second;
}

Json coordinates(uint64_t index, const uint32_t (&shape)[3]) {
  return Json::array().add(index % shape[0]).add(index / shape[0] % shape[1]).add(index / shape[0] / shape[1]);
}

}  // namespace

TickChunk* tickChunks = nullptr;
uint16_t flagsOfSites[mark::kSiteLimit];

void reserveTicks() {
  constexpr int kFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  void* table = mmap(nullptr, kChunkLimit * sizeof(TickChunk), PROT_READ | PROT_WRITE, kFlags, -1, 0);
  if (table == MAP_FAILED) throw std::bad_alloc();
  tickChunks = static_cast<TickChunk*>(table);
}

Tick takeTicks(Operation& operation, uint32_t owner, uint64_t block) {
  std::lock_guard lock(chunkLock);
  const uint32_t index = chunksTaken++;
  if (index >= kChunkLimit) {
    addFinding({"tooLong"}, Json::object());
    _exit(1);
  }
  const TickChunk& previous = tickChunks[index - 1];
  const uint32_t seriesStart = previous.operation == &operation ? previous.seriesStart : index;
  tickChunks[index] = {&operation, block, owner, TickChunk::kTicks, seriesStart, 0};
  __atomic_store_n(&tickChunks[seriesStart].seriesEnd, index + 1, __ATOMIC_RELAXED);
  return index * TickChunk::kTicks;
}

Mark tagOf(abi::Site& site) {
  std::atomic_ref stored(site.number);  // One more than the number, since a site past the limit has 0.
  if (stored == 0)
    stored = 1 + enter({site.file, site.variable ? site.variable : "", site.line, site.column, site.flags});
  return Mark{stored - 1} << mark::kSiteShift | (site.flags & abi::kWrites ? mark::kWrites : 0) |
         (site.flags & abi::kAtomic ? mark::kAtomic : 0);
}

uint32_t numberOfHostSite(const void* returnAddress) { return enter({{}, {}, 0, 0, 0, returnAddress}); }

const Site& siteNumbered(uint32_t number) { return sites().numbered[number]; }

const void* placeOf(Mark mark) {
  if (mark::siteOf(mark) != 0) return &siteNumbered(mark::siteOf(mark));
  return operationOf(mark).call;
}

Json describeAccess(Mark mark) {
  const Operation& operation = operationOf(mark);
  const Site& site = siteNumbered(mark::siteOf(mark));
  Json json = Json::object().set("operation", describeOperation(operation));
  json.set("writes", (mark & mark::kWrites) != 0).set("isAtomic", (mark & mark::kAtomic) != 0);
  if (site.flags & abi::kVolatileData) json.set("isVolatile", true);
  if (site.returnAddress) json.set("code", describeReturnAddress(site.returnAddress));
  if (site.line != 0) {
    json.set("source", Json::object().set("file", site.file.c_str()).set("line", site.line).set("column", site.column));
  }
  if (!site.variable.empty()) json.set("variable", site.variable.c_str());
  if (operation.kind == Operation::Kind::kKernel) {
    const Tick tick = mark::tickOf(mark);
    const uint64_t block = chunkOf(tick).firstBlock + tick % TickChunk::kTicks / chunkOf(tick).ticksPerBlock;
    json.set("block", coordinates(block, operation.grid));
    json.set("thread", coordinates(mark::threadOf(mark), operation.block));
  }
  return json;
}

}  // namespace rosehip::check
