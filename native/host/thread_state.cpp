// Per-thread state, and the few exports that only read or write it.
#include "thread_state.h"

#include <pthread.h>

namespace rosehip {
namespace host {

[[gnu::tls_model("initial-exec")]] constinit thread_local ThreadState* currentThread = nullptr;

ThreadState& createThreadState() {
  static const pthread_key_t key = [] {
    pthread_key_t created;
    pthread_key_create(&created, [](void*) {
      detachFromCore(*currentThread);
      delete std::exchange(currentThread, nullptr);
    });
    return created;
  }();
  currentThread = new ThreadState;
  pthread_setspecific(key, currentThread);
  return *currentThread;
}

ROSEHIP_EXPORT int hipPeekAtLastError() {
  return thisThread().lastError;
}

ROSEHIP_EXPORT int hipGetLastError() {
  thisThread().lastResult = 0;
  return std::exchange(thisThread().lastError, 0);
}

ROSEHIP_EXPORT int hipExtGetLastError() {
  thisThread().lastError = 0;
  return std::exchange(thisThread().lastResult, 0);
}

ROSEHIP_EXPORT int __hipPushCallConfiguration(Dim3 grid, Dim3 block, uint64_t sharedBytes, uint64_t stream) {
  thisThread().configurations.push_back({grid, block, sharedBytes, stream});
  return 0;
}

ROSEHIP_EXPORT int __hipPopCallConfiguration(Dim3* grid, Dim3* block, uint64_t* sharedBytes, uint64_t* stream) {
  constexpr int kInvalidValue = 1, kMissingConfiguration = 52;
  ThreadState& thread = thisThread();
  if (!grid || !block || !sharedBytes || !stream) return thread.lastError = kInvalidValue;
  // The caller launches whatever it gets, and an empty grid makes that launch fail.
  bool isMissing = thread.configurations.empty();
  LaunchConfiguration latest = isMissing ? LaunchConfiguration{} : thread.configurations.back();
  *grid = latest.grid;
  *block = latest.block;
  *sharedBytes = latest.sharedBytes;
  *stream = latest.stream;
  if (isMissing) return thread.lastError = kMissingConfiguration;
  thread.configurations.pop_back();
  return 0;
}

}  // namespace host

void runHostCall(const HostCall& call, int status) {
  host::ThreadState& thread = host::thisThread();
  thread.isInCallback = true;
  if (call.isCallback) {
    reinterpret_cast<void (*)(uint64_t, int, void*)>(call.function)(call.stream, status, call.data);
  } else {
    reinterpret_cast<void (*)(void*)>(call.function)(call.data);
  }
  thread.isInCallback = false;
}

}  // namespace rosehip
