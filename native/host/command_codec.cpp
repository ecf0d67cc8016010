#include "command_codec.h"

namespace rosehip::host {
namespace {

Op opOf(JSValueConst command) {
  // In the order of Op.
  static const JSAtom kinds[] = {atom<"launch">(),    atom<"copy">(),     atom<"fill">(),    atom<"hostCall">(),
                                 atom<"record">(),    atom<"wait">(),     atom<"writeValue">(),
                                 atom<"waitValue">(), atom<"runGraph">(), atom<"prefetch">()};
  JSAtom kind = JS_ValueToAtom(js, property<"kind">(command).value);
  JS_FreeAtom(js, kind);
  const JSAtom* found = std::find(std::begin(kinds), std::end(kinds), kind);
  if (found == std::end(kinds)) throw std::logic_error("the core made an unknown kind of command");
  return static_cast<Op>(found - kinds);
}

template <PropertyName Name>
void readDim3(JSValueConst object, uint32_t (&to)[3]) {
  Owned dim3 = property<Name>(object);
  if (JS_IsUndefined(dim3.value)) return;
  to[0] = field<"x", uint32_t>(dim3.value);
  to[1] = field<"y", uint32_t>(dim3.value);
  to[2] = field<"z", uint32_t>(dim3.value);
}

void encodeLaunch(JSValueConst from, Bytes& bytes) {
  auto arguments = viewBytes(property<"arguments">(from).value);
  auto& launch = appendCommand<Launch>(bytes, Op::kLaunch, arguments.size());
  launch.kernel = field<"kernel", Kernel*>(from);
  readDim3<"grid">(from, launch.grid);
  readDim3<"block">(from, launch.block);
  launch.dynamicSharedBytes = field<"dynamicSharedBytes", uint32_t>(from);
  launch.cooperative = field<"cooperative", bool>(from);
  launch.argumentBytes = arguments.size();
  std::copy(arguments.begin(), arguments.end(), const_cast<std::byte*>(launch.arguments()));
}

void readSide(JSValueConst from, CopySide& side) {
  side.base = field<"base">(from);
  side.rowPitch = field<"rowPitch">(from);
  side.slicePitch = field<"slicePitch">(from);
  side.place = field<"place", Place>(from);
  readDim3<"imageOrigin">(from, side.imageOrigin);
}

void encodeCopy(JSValueConst from, Copy& copy) {
  readSide(property<"to">(from).value, copy.to);
  readSide(property<"from">(from).value, copy.from);
  copy.rowBytes = field<"rowBytes">(from);
  copy.rows = field<"rows">(from);
  copy.slices = field<"slices">(from);
}

void encodeFill(JSValueConst from, Fill& fill) {
  fill.address = field<"address">(from);
  fill.rowPitch = field<"rowPitch">(from);
  fill.slicePitch = field<"slicePitch">(from);
  fill.rowElements = field<"rowElements">(from);
  fill.rows = field<"rows">(from);
  fill.slices = field<"slices">(from);
  fill.value = field<"value", uint32_t>(from);
  fill.elementBytes = field<"elementBytes", uint32_t>(from);
}

void encodeHostCall(JSValueConst from, HostCall& call) {
  call.function = field<"function", void*>(from);
  call.data = field<"data", void*>(from);
  call.stream = field<"stream">(from);
  call.isCallback = !JS_IsUndefined(property<"stream">(from).value);
}

void encodeValue(JSValueConst from, ValueCommand& command) {
  command.address = field<"address">(from);
  command.value = field<"value">(from);
  command.mask = field<"mask">(from);
  command.valueBytes = field<"valueBytes", uint32_t>(from);
  command.comparison = field<"comparison", Comparison>(from);
}

void encodePrefetch(JSValueConst from, Prefetch& prefetch) {
  prefetch.address = field<"address">(from);
  prefetch.size = field<"size">(from);
  prefetch.device = field<"device", int64_t>(from);
}

}  // namespace

EncodedCommand encodeCommand(JSValueConst command, Bytes& bytes) {
  EncodedCommand encoded{opOf(command)};
  switch (Op op = encoded.op) {
    case Op::kLaunch:
      encodeLaunch(command, bytes);
      break;
    case Op::kCopy:
      encodeCopy(command, appendCommand<Copy>(bytes, op));
      break;
    case Op::kFill:
      encodeFill(command, appendCommand<Fill>(bytes, op));
      break;
    case Op::kHostCall:
      encodeHostCall(command, appendCommand<HostCall>(bytes, op));
      break;
    case Op::kRecord:
    case Op::kWait:
      encoded.fence = field<"fence", SharedFence*>(command);
      appendCommand<FenceCommand>(bytes, op).fence = encoded.fence->fence;
      break;
    case Op::kWriteValue:
    case Op::kWaitValue:
      encodeValue(command, appendCommand<ValueCommand>(bytes, op));
      break;
    case Op::kRunGraph:
      encoded.graph = field<"graph", SharedGraph*>(command);
      appendCommand<RunGraph>(bytes, op).graph = encoded.graph->graph;
      break;
    case Op::kPrefetch:
      encodePrefetch(command, appendCommand<Prefetch>(bytes, op));
      break;
  }
  return encoded;
}

}  // namespace rosehip::host
