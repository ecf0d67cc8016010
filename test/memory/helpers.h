#pragma once
#include <hip/hip_runtime.h>

#include <atomic>
#include <numeric>
#include <thread>
#include <vector>

#include "cases.h"

// Holds up a stream until it is opened, so that a test can tell whether a call waited.
class Gate {
 public:
  explicit Gate(hipStream_t stream) : stream_(stream) { HIP_OK(hipLaunchHostFunc(stream, wait, this)); }
  ~Gate() {
    open();
    HIP_OK(hipStreamSynchronize(stream_));
  }
  void open() { isOpen_ = true; }

  // Whether `call` returned only after the gate had opened, which it does a little later.
  template <class Call> bool holdsUp(Call call) {
    std::thread opener([this] {
      std::this_thread::sleep_for(std::chrono::milliseconds(30));
      open();
    });
    HIP_OK(call());
    const bool waited = isOpen_;
    opener.join();
    return waited;
  }

 private:
  static void wait(void* gate) {
    while (!static_cast<Gate*>(gate)->isOpen_) std::this_thread::sleep_for(std::chrono::microseconds(200));
  }

  hipStream_t stream_;
  std::atomic<bool> isOpen_{false};
};

template <class T> T* deviceArray(size_t count) {
  T* array;
  HIP_OK(hipMalloc(&array, count * sizeof(T)));
  return array;
}

template <class T> std::vector<T> download(const T* array, size_t count) {
  std::vector<T> values(count);
  HIP_OK(hipMemcpy(values.data(), array, count * sizeof(T), hipMemcpyDeviceToHost));
  return values;
}

template <class T> std::vector<T> counting(size_t count) {
  std::vector<T> values(count);
  std::iota(values.begin(), values.end(), T(1));
  return values;
}

inline hipStream_t newStream() {
  hipStream_t stream;
  HIP_OK(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  return stream;
}

inline size_t freeBytes() {
  size_t bytes;
  HIP_OK(hipMemGetInfo(&bytes, nullptr));
  return bytes;
}
