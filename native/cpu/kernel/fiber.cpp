#include "fiber.h"

#include <sys/mman.h>

#include <atomic>
#include <new>

#if ROSEHIP_ASAN
#include <sanitizer/asan_interface.h>
#elif ROSEHIP_TSAN
#include <sanitizer/tsan_interface.h>
#endif

// A switch saves only what the System V ABI has a callee keep. A new fiber "returns" into
// rosehip_start_fiber, which calls r12 with rbx and ends a debugger's backtrace.
asm(R"(
  .macro rosehip_swap
  push %rbp
  push %r15
  push %r14
  push %r13
  push %r12
  push %rbx
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  pop %rbx
  pop %r12
  pop %r13
  pop %r14
  pop %r15
  pop %rbp
  .endm

  .pushsection .text
  .p2align 4
  .globl rosehip_switch_stacks
  .hidden rosehip_switch_stacks
  .type rosehip_switch_stacks, @function
rosehip_switch_stacks:
  rosehip_swap
  ret
  .size rosehip_switch_stacks, . - rosehip_switch_stacks

  .p2align 4
  .globl rosehip_hand_over
  .hidden rosehip_hand_over
  .type rosehip_hand_over, @function
rosehip_hand_over:
  rosehip_swap
  mov %rdx, %rax
  pop %rcx
  jmp *%rcx
  .size rosehip_hand_over, . - rosehip_hand_over

  .globl rosehip_start_fiber
  .hidden rosehip_start_fiber
  .type rosehip_start_fiber, @function
rosehip_start_fiber:
  .cfi_startproc
  .cfi_undefined rip
  mov %rbx, %rdi
  call *%r12
  ud2
  .cfi_endproc
  .size rosehip_start_fiber, . - rosehip_start_fiber
  .popsection
)");

extern "C" void rosehip_start_fiber();

namespace rosehip::cpu {
namespace {

constexpr size_t kGuardBytes = 16 << 10;

// A guard splits a mapping, and Linux allows a process 65,530 of those. Past this many, stacks go without.
std::atomic<int> guardsLeft{20'000};

struct FirstFrame {
  void *rbx, *r12, *r13, *r14, *r15, *rbp;
  void (*returnAddress)();
};

}  // namespace

GuardedMemory::GuardedMemory(size_t bytes) : bytes_(bytes) {
  constexpr int kFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK;
  void* mapping = mmap(nullptr, kGuardBytes + bytes, PROT_READ | PROT_WRITE, kFlags, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  begin_ = static_cast<std::byte*>(mapping) + kGuardBytes;
  hasGuard_ = --guardsLeft >= 0 && mprotect(mapping, kGuardBytes, PROT_NONE) == 0;
  if (!hasGuard_) guardsLeft++;
  if (bytes > (2 << 20)) madvise(begin_, bytes, MADV_NOHUGEPAGE);  // One touch would take 2 MB.
}

GuardedMemory::~GuardedMemory() {
  munmap(begin_ - kGuardBytes, kGuardBytes + bytes_);
  if (hasGuard_) guardsLeft++;
}

Fiber::Fiber(const GuardedMemory& stack, size_t slack, void (*body)(void*), void* argument)
    : body_(body), argument_(argument) {
  stackPointer_ = new (stack.end() - slack - sizeof(FirstFrame))
      FirstFrame{this, reinterpret_cast<void*>(&enter), nullptr, nullptr, nullptr, nullptr, rosehip_start_fiber};
#if ROSEHIP_ASAN
  stackBottom_ = stack.begin();
  stackBytes_ = stack.size();
#elif ROSEHIP_TSAN
  sanitizerFiber_ = __tsan_create_fiber(0);
#endif
}

void Fiber::enter(Fiber* self) {
#if ROSEHIP_ASAN
  self->arrive(nullptr);
#endif
  self->body_(self->argument_);
}

#if ROSEHIP_ASAN

Fiber::~Fiber() {
  // Its frames never return, so their red zones would outlive the stack.
  auto* top = static_cast<const char*>(stackBottom_) + stackBytes_;
  if (body_) __asan_unpoison_memory_region(stackPointer_, top - static_cast<char*>(stackPointer_));
}

void Fiber::switchTo(Fiber& next) {
  void* fakeStack;
  next.previous_ = this;
  __sanitizer_start_switch_fiber(&fakeStack, next.stackBottom_, next.stackBytes_);
  rosehip_switch_stacks(&stackPointer_, next.stackPointer_);
  arrive(fakeStack);
}

void Fiber::arrive(void* fakeStack) {
  __sanitizer_finish_switch_fiber(fakeStack, &previous_->stackBottom_, &previous_->stackBytes_);
}

#elif ROSEHIP_TSAN

Fiber::~Fiber() {
  if (body_) __tsan_destroy_fiber(sanitizerFiber_);
}

void Fiber::switchTo(Fiber& next) {
  if (!body_) sanitizerFiber_ = __tsan_get_current_fiber();
  void* const target = next.stackPointer_;
  __tsan_switch_to_fiber(next.sanitizerFiber_, 0);
  rosehip_switch_stacks(&stackPointer_, target);
}

#endif

}  // namespace rosehip::cpu
