#include "convert.h"

#include <new>
#include <stdexcept>

namespace rosehip::host {

uint64_t bitsOfOther(JSValueConst value) {
  if (JS_IsUndefined(value)) return 0;
  int64_t bits = 0;
  JS_ToInt64Ext(js, &bits, value);
  return bits;
}

std::string Convert<std::string>::from(JSValueConst value) {
  size_t size;
  const char* text = JS_ToCStringLen(js, &size, value);
  if (!text) throw std::bad_alloc();
  std::string result(text, size);
  JS_FreeCString(js, text);
  return result;
}

std::span<const std::byte> viewBytes(JSValueConst array) {
  size_t offset, size, bufferSize;
  Owned buffer(JS_GetTypedArrayBuffer(js, array, &offset, &size, nullptr));
  if (JS_IsException(buffer.value)) throw std::logic_error("a native function expected a Uint8Array");
  return {reinterpret_cast<const std::byte*>(JS_GetArrayBuffer(js, &bufferSize, buffer.value)) + offset, size};
}

JSValue copyToUint8Array(std::span<const std::byte> bytes) {
  Owned buffer(JS_NewArrayBufferCopy(js, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()));
  if (JS_IsException(buffer.value)) return JS_EXCEPTION;
  JSValue arguments[] = {buffer.value, JS_UNDEFINED, JS_UNDEFINED};
  return JS_NewTypedArray(js, 3, arguments, JS_TYPED_ARRAY_UINT8);
}

}  // namespace rosehip::host
