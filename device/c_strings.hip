// What the C++ library's algorithms and string_view call, through the compiler's builtins.
#include "intrinsic.h"

using Bytes = const unsigned char*;

extern "C" __attribute__((device)) int memcmp(const void* first, const void* second, __SIZE_TYPE__ count) {
  for (u64 at = 0; at < count; at++) {
    if (const int difference = Bytes(first)[at] - Bytes(second)[at]) return difference;
  }
  return 0;
}

extern "C" __attribute__((device)) const void* memchr(const void* bytes, int wanted, __SIZE_TYPE__ count) {
  for (u64 at = 0; at < count; at++) {
    if (Bytes(bytes)[at] == static_cast<unsigned char>(wanted)) return Bytes(bytes) + at;
  }
  return nullptr;
}

extern "C" __attribute__((device)) __SIZE_TYPE__ strlen(const char* text) {
  u64 length = 0;
  while (text[length] != 0) length++;
  return length;
}
