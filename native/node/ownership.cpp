// Counts the JavaScript threads that hold each HIP object, and runs the releases that may block.
#include <dlfcn.h>

#include <algorithm>
#include <deque>
#include <mutex>
#include <thread>
#include <unordered_map>
#include <utility>
#include <vector>

#include "support.h"

namespace rosehip::node {
namespace {

using Destructor = int (*)(void*);

struct Release {
  Destructor destructor;
  void* object;
};

struct Holding {
  Release release;
  std::vector<uint32_t> owners;
};

struct Register {
  std::mutex mutex;
  std::unordered_map<uint64_t, Holding> holdings;
  uint64_t lastId = 0;
  std::deque<Release> backlog;
  bool isReleasing = false;
};

// Never destroyed, as its threads may still run while the process exits.
Register& shared = *new Register;

void workThroughBacklog() {
  std::unique_lock lock(shared.mutex);
  while (!shared.backlog.empty()) {
    const Release release = shared.backlog.front();
    shared.backlog.pop_front();
    lock.unlock();
    release.destructor(release.object);
    lock.lock();
  }
  shared.isReleasing = false;
}

// Needs the lock.
void releaseLater(Release release) {
  shared.backlog.push_back(release);
  if (!std::exchange(shared.isReleasing, true)) std::thread(workThroughBacklog).detach();
}

void waitForEveryDevice() {
  void* library = dlopen("libamdhip64.so.6", RTLD_NOW | RTLD_NOLOAD);
  const auto setDevice = reinterpret_cast<int (*)(int)>(dlsym(library, "hipSetDevice"));
  const auto synchronize = reinterpret_cast<int (*)()>(dlsym(library, "hipDeviceSynchronize"));
  const auto getCount = reinterpret_cast<int (*)(int*)>(dlsym(library, "hipGetDeviceCount"));
  int count = 0;
  getCount(&count);
  for (int device = 0; device < count; device++) {
    setDevice(device);
    synchronize();
  }
}

}  // namespace

void disownAll(uint32_t owner) {
  const auto isHeld = [owner](const auto& entry) { return std::ranges::count(entry.second.owners, owner) > 0; };
  std::unique_lock lock(shared.mutex);
  if (std::ranges::none_of(shared.holdings, isHeld)) return;
  lock.unlock();
  waitForEveryDevice();
  lock.lock();
  for (auto entry = shared.holdings.begin(); entry != shared.holdings.end();) {
    auto& [release, owners] = entry->second;
    std::erase(owners, owner);
    if (owners.empty()) releaseLater(release);
    entry = owners.empty() ? shared.holdings.erase(entry) : std::next(entry);
  }
}

// Gives an id that is never used again.
ROSEHIP_NODE_EXPORT uint64_t rosehipOwn(uint32_t owner, Destructor destructor, void* object) {
  std::lock_guard lock(shared.mutex);
  shared.holdings[++shared.lastId] = {{destructor, object}, {owner}};
  return shared.lastId;
}

// False if the object is gone.
ROSEHIP_NODE_EXPORT bool rosehipOwnToo(uint32_t owner, uint64_t id) {
  std::lock_guard lock(shared.mutex);
  const auto entry = shared.holdings.find(id);
  if (entry != shared.holdings.end()) entry->second.owners.push_back(owner);
  return entry != shared.holdings.end();
}

// True for the last owner, who must release the object.
ROSEHIP_NODE_EXPORT bool rosehipDisown(uint32_t owner, uint64_t id) {
  std::lock_guard lock(shared.mutex);
  std::vector<uint32_t>& owners = shared.holdings.at(id).owners;
  owners.erase(std::ranges::find(owners, owner));
  return owners.empty() && shared.holdings.erase(id) > 0;
}

ROSEHIP_NODE_EXPORT void rosehipReleaseLater(Destructor destructor, void* object) {
  std::lock_guard lock(shared.mutex);
  releaseLater({destructor, object});
}

}  // namespace rosehip::node
