#include "log.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <map>
#include <mutex>
#include <string>

namespace rosehip::trace {
namespace {

constexpr size_t kMostTextBytes = 16 << 10;

const char* folder() {
  const char* path = getenv("ROSEHIP_TRACE");
  return path && *path ? path : nullptr;
}

constinit thread_local uint32_t threadId = 0;

class LogFile {
 public:
  LogFile() {
    std::string path = std::string(folder() ? folder() : "") + "/XXXXXX";
    file_ = mkostemp(path.data(), O_CLOEXEC);
    if (file_ < 0) giveUp(errno);
    append(Kind::kProcess, 0, {.id = uint64_t(getpid()), .value = kLogVersion, .text = program_invocation_short_name});
  }

  void add(Kind kind, const Entry& entry) { append(kind, entry.name.empty() ? 0 : numberOf(entry.name), entry); }

 private:
  uint32_t numberOf(std::string_view name) {
    if (auto known = names_.find(name); known != names_.end()) return known->second;
    uint32_t number = names_.size() + 1;
    names_.emplace(name, number);
    append(Kind::kName, number, {.text = name});
    return number;
  }

  void append(Kind kind, uint32_t name, const Entry& entry) {
    std::string_view text = entry.text.substr(0, kMostTextBytes);
    uint32_t bytes = sizeof(Record) + (text.size() / 8 + 1) * 8;
    if (file_ >= 0 && used_ + bytes > kChunkBytes) startChunk();
    if (file_ < 0) return;
    if (!threadId) threadId = gettid();
    auto* record = reinterpret_cast<Record*>(chunk_ + used_);
    *record = {0, kind, threadId, name, entry.time ? entry.time : now(), entry.id, entry.queue, entry.value};
    text.copy(reinterpret_cast<char*>(record + 1), text.size());
    // The size comes last, so that a record is whole or absent.
    __atomic_store_n(&record->bytes, bytes, __ATOMIC_RELEASE);
    used_ += bytes;
  }

  void startChunk() {
    if (chunk_) munmap(chunk_, kChunkBytes);
    // A store to a hole in a full file system would raise SIGBUS.
    if (int error = posix_fallocate(file_, fileBytes_, kChunkBytes)) return giveUp(error);
    void* mapped = mmap(nullptr, kChunkBytes, PROT_READ | PROT_WRITE, MAP_SHARED, file_, fileBytes_);
    if (mapped == MAP_FAILED) return giveUp(errno);
    chunk_ = static_cast<char*>(mapped);
    fileBytes_ += kChunkBytes;
    used_ = 0;
  }

  void giveUp(int error) {
    fprintf(stderr, "rosehip: the trace ends here, as its log cannot be written: %s\n", strerror(error));
    file_ = -1;
  }

  int file_ = -1;
  off_t fileBytes_ = 0;
  char* chunk_ = nullptr;
  size_t used_ = kChunkBytes;
  std::map<std::string, uint32_t, std::less<>> names_;
};

std::mutex logLock;
LogFile* logFile;

bool start() {
  if (!folder()) return false;
  auto giveChildItsOwn = [] {
    logFile = nullptr;
    threadId = 0;
    logLock.unlock();
  };
  pthread_atfork([] { logLock.lock(); }, [] { logLock.unlock(); }, giveChildItsOwn);
  return true;
}

}  // namespace

const bool isOn = start();

uint64_t now() {
  timespec time;
  clock_gettime(CLOCK_BOOTTIME, &time);
  return time.tv_sec * uint64_t{1'000'000'000} + time.tv_nsec;
}

void log(Kind kind, const Entry& entry) {
  if (!isOn) return;
  std::lock_guard guard(logLock);
  if (!logFile) logFile = new LogFile;
  logFile->add(kind, entry);
}

}  // namespace rosehip::trace
