// Counted references, for engine objects that one thread may release while another still uses them.
#pragma once
#include <atomic>
#include <cstdint>
#include <utility>

namespace rosehip::host {

class Shared {
 public:
  void retain() { owners_.fetch_add(1, std::memory_order_relaxed); }
  void release() {
    if (owners_.fetch_sub(1, std::memory_order_acq_rel) == 1) dispose();
  }

 protected:
  virtual ~Shared() = default;
  virtual void dispose() noexcept = 0;

 private:
  std::atomic<uint32_t> owners_{1};
};

template <typename T>
class Ref {
 public:
  explicit Ref(T* object) : object_(object) { object->retain(); }
  Ref(Ref&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  ~Ref() {
    if (object_) object_->release();
  }
  T* operator->() const { return object_; }

 private:
  T* object_;
};

}  // namespace rosehip::host
