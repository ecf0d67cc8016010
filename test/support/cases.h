// A test harness that costs no build time. It supplies main(): `PROGRAM [CASE...]` runs the named cases, or all.
// Write CASE(name) at the start of a line, where testCases() in hip.ts finds it.
#pragma once
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <type_traits>

namespace cases {

struct Case {
  Case(const char* name, void (*body)()) : name(name), body(body) {
    *last = this;
    last = &next;
  }
  const char* name;
  void (*body)();
  Case* next = nullptr;
  static inline Case* first = nullptr;
  static inline Case** last = &first;
};

// Other threads may still be running, so destructors must not.
[[noreturn]] inline void end(int status) {
  std::fflush(nullptr);
  std::_Exit(status);
}

template <typename T>
void show(const T& value) {
  if constexpr (std::is_floating_point_v<T>) {
    std::fprintf(stderr, "%.17g", static_cast<double>(value));
  } else if constexpr (std::is_unsigned_v<T>) {
    std::fprintf(stderr, "%llu", static_cast<unsigned long long>(value));
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    std::fprintf(stderr, "%lld", static_cast<long long>(value));
  } else if constexpr (std::is_convertible_v<T, const void*>) {
    std::fprintf(stderr, "%p", static_cast<const void*>(value));
  } else {
    std::fputs("(not printable)", stderr);
  }
}

template <typename Actual, typename Expected>
[[noreturn]] void mismatch(const char* file, int line, const char* text, const Actual& actual, const Expected& wanted) {
  std::fprintf(stderr, "%s:%d: %s is ", file, line, text);
  show(actual);
  std::fputs(", expected ", stderr);
  show(wanted);
  std::fputs("\n", stderr);
  end(1);
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-compare"
template <typename Actual, typename Expected>
void checkEqual(const char* file, int line, const char* text, const Actual& actual, const Expected& expected) {
  if (!(actual == expected)) mismatch(file, line, text, actual, expected);
}
#pragma GCC diagnostic pop

inline void checkNear(const char* file, int line, const char* text, double actual, double expected, double tolerance) {
  if (!(__builtin_fabs(actual - expected) <= tolerance)) mismatch(file, line, text, actual, expected);
}

inline void check(const char* file, int line, const char* text, bool holds) {
  if (!holds) mismatch(file, line, text, false, true);
}

[[noreturn]] inline void skip(const char* reason) {
  std::fprintf(stderr, "%s\n", reason);
  end(77);
}

}  // namespace cases

#define CASE(name)                                       \
  static void case_##name();                             \
  static cases::Case listed_##name(#name, case_##name);  \
  static void case_##name()

#define CHECK(...) cases::check(__FILE__, __LINE__, #__VA_ARGS__, static_cast<bool>(__VA_ARGS__))
#define CHECK_EQ(actual, ...) cases::checkEqual(__FILE__, __LINE__, #actual, actual, __VA_ARGS__)
#define CHECK_NEAR(actual, expected, within) cases::checkNear(__FILE__, __LINE__, #actual, actual, expected, within)
#define HIP_OK(...) cases::checkEqual(__FILE__, __LINE__, #__VA_ARGS__, __VA_ARGS__, hipSuccess)
#define SKIP(reason) cases::skip(reason)

// Weak, so that a program may have several files of cases. Define CASES_NO_MAIN to write another.
#ifndef CASES_NO_MAIN
__attribute__((weak)) int main(int argc, char** argv) {
  for (cases::Case* each = cases::Case::first; each && argc == 1; each = each->next) {
    std::printf("%s\n", each->name);
    each->body();
  }
  for (int i = 1; i < argc; i++) {
    cases::Case* named = cases::Case::first;
    while (named && std::strcmp(named->name, argv[i]) != 0) named = named->next;
    if (!named) {
      std::fprintf(stderr, "there is no case %s\n", argv[i]);
      return 2;
    }
    named->body();
  }
  return 0;
}
#endif
