// Reference counts for objects that the core and queued commands hold as plain addresses.
#pragma once
#include <atomic>
#include <utility>

namespace rosehip::cpu {

template <class Derived>
class Counted {
 public:
  Derived* retain() {
    references_.fetch_add(1, std::memory_order_relaxed);
    return static_cast<Derived*>(this);
  }
  void release() {
    if (references_.fetch_sub(1, std::memory_order_acq_rel) == 1) delete static_cast<Derived*>(this);
  }
  bool isShared() const { return references_.load(std::memory_order_acquire) > 1; }

 private:
  std::atomic<uint32_t> references_{1};
};

// Holds one reference for a scope.
template <class Object>
class Hold {
 public:
  explicit Hold(Object& object) : object_(object.retain()) {}
  Hold(const Hold&) = delete;
  ~Hold() { object_->release(); }

 private:
  Object* object_;
};

}  // namespace rosehip::cpu
