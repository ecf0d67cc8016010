// `hipcc --check` includes this in host code, which then reports its accesses to the runtime.
#pragma once
#pragma clang system_header

// The instrumenting pass calls this before a function that does not return.
extern "C" __attribute__((weak)) void __asan_handle_no_return() {}

// The pass does not look inside these.
extern "C" int memcmp(const void*, const void*, __SIZE_TYPE__) noexcept __asm__("__rosehip_host_memcmp");
extern "C" void free(void*) noexcept __asm__("__rosehip_host_free");
