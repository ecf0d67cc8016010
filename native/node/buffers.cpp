// Shows native memory to JavaScript, and takes it away again. koffi cannot detach a buffer, and it ends the process
// if its worker is terminated while it makes one.
#include <cstddef>
#include <cstdint>

#include "support.h"

// The part of Node-API that this needs. Its ABI is stable, and Node's headers may not be installed.
using Env = struct napi_env__*;
using Value = struct napi_value__*;
using CallInfo = struct napi_callback_info__*;

extern "C" {
int napi_get_cb_info(Env, CallInfo, size_t* count, Value* arguments, Value* receiver, void** data);
int napi_get_value_int64(Env, Value, int64_t*);
int napi_create_external_arraybuffer(Env, void* data, size_t bytes, void (*finalize)(Env, void*, void*), void*, Value*);
int napi_detach_arraybuffer(Env, Value);
int napi_adjust_external_memory(Env, int64_t change, int64_t* total);
int napi_create_function(Env, const char* name, size_t length, Value (*)(Env, CallInfo), void* data, Value*);
int napi_set_named_property(Env, Value object, const char* name, Value);
}

namespace rosehip::node {
namespace {

Value argument(Env env, CallInfo call, size_t index) {
  Value arguments[2] = {};
  size_t count = 2;
  napi_get_cb_info(env, call, &count, arguments, nullptr, nullptr);
  return arguments[index];
}

int64_t integerArgument(Env env, CallInfo call, size_t index) {
  int64_t value = 0;
  napi_get_value_int64(env, argument(env, call, index), &value);
  return value;
}

Value view(Env env, CallInfo call) {
  Value buffer = nullptr;
  void* address = reinterpret_cast<void*>(integerArgument(env, call, 0));
  napi_create_external_arraybuffer(env, address, integerArgument(env, call, 1), nullptr, nullptr, &buffer);
  return buffer;
}

Value detach(Env env, CallInfo call) {
  napi_detach_arraybuffer(env, argument(env, call, 0));
  return nullptr;
}

Value addExternalBytes(Env env, CallInfo call) {
  int64_t total;
  napi_adjust_external_memory(env, integerArgument(env, call, 0), &total);
  return nullptr;
}

void offer(Env env, Value exports, const char* name, Value (*body)(Env, CallInfo)) {
  Value function;
  if (napi_create_function(env, nullptr, 0, body, nullptr, &function) == 0) {
    napi_set_named_property(env, exports, name, function);
  }
}

}  // namespace

ROSEHIP_NODE_EXPORT Value napi_register_module_v1(Env env, Value exports) {
  offer(env, exports, "view", view);
  offer(env, exports, "detach", detach);
  offer(env, exports, "addExternalBytes", addExternalBytes);
  return exports;
}

}  // namespace rosehip::node
