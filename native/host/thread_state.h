// What the host keeps for each thread that calls HIP.
#pragma once
#include <hip/hip_runtime_api.h>

#include "bindings.h"
#include "outbox.h"

namespace rosehip::host {

struct LaunchConfiguration {
  dim3 grid, block;
  size_t sharedBytes;
  hipStream_t stream;
};

struct ThreadState {
  JSValue context = JS_UNDEFINED;  // The core's Context.
  bool hasDevice = false;
  bool isInCallback = false;
  // What the Context was last told.
  bool contextOwnStream = false, contextInCallback = false;
  hipError_t lastError = hipSuccess;   // Survives calls that succeed.
  hipError_t lastResult = hipSuccess;  // Does not.
  Outbox outbox;
  std::unique_ptr<Task> task;
  // A stack, since the arguments of one launch may launch another kernel.
  std::vector<LaunchConfiguration> configurations;
};

// A plain pointer: the main thread's state must outlive static destructors, which may call HIP.
[[gnu::tls_model("initial-exec")]] extern constinit thread_local ThreadState* currentThread;

ThreadState& createThreadState();

inline ThreadState& thisThread() {
  return currentThread ? *currentThread : createThreadState();
}

// Tells the core that the thread is ending.
void detachFromCore(ThreadState& thread);

}  // namespace rosehip::host
