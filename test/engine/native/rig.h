// Drives the CPU engine with no compiler and no core. Kernels are C++ functions, so that a sanitizer sees their
// accesses too, and would report two commands that the engine failed to order.
#pragma once
#include <algorithm>
#include <thread>

#include "native/cpu/cpu_engine.h"
#include "native/cpu/kernel/module.h"
#include "native/cpu/system/processor.h"

namespace rig {

using namespace rosehip;
using cpu::abi::Context;

// UNITS may name more than the machine has cores.
inline uint32_t unitCount() { return getenv("UNITS") ? atoi(getenv("UNITS")) : cpu::usableCores(); }

inline Engine& engine() {
  static Engine& engine = cpu::startEngine(2, unitCount());
  return engine;
}

inline Queue* newQueue(int device = 0, int priority = 0, std::vector<uint32_t> mask = {}) {
  return engine().createQueue(device, {priority, mask});
}

template <class Body>
struct LaunchOf : Launch {
  alignas(8) Body body;
};

template <class Body>
const Body& bodyIn(const Context* context) {
  return *reinterpret_cast<const Body*>(context->arguments);
}

template <class Body>
LaunchOf<Body> launchOf(cpu::Kernel& kernel, uint32_t blocks, uint32_t threads, const Body& body) {
  return {{{Op::kLaunch, sizeof(LaunchOf<Body>)}, &kernel, {blocks, 1, 1}, {threads, 1, 1}, 0, 0, sizeof body}, body};
}

inline cpu::Kernel& newKernel(const cpu::abi::Kernel& code) { return *new cpu::Kernel{{}, code, "_Z6samplev", {}}; }

// A launch in scalar mode: body(context) is a thread.
template <class Body>
LaunchOf<Body> threads(uint32_t blocks, uint32_t threads, uint32_t flags, const Body& body) {
  const auto run = [](Context* context) { bodyIn<Body>(context)(*context); };
  static cpu::Kernel& kernel = newKernel({run, nullptr, cpu::abi::Isa::kBaseline, flags, 32, 0, 1});
  return launchOf(kernel, blocks, threads, body);
}

// A launch in vector mode: body(context, block) is a block.
template <class Body>
LaunchOf<Body> blocks(uint32_t blocks, uint32_t flags, const Body& body) {
  const auto run = [](Context* context, uint64_t first, uint64_t count) {
    for (uint64_t block = first; block < first + count; block++) bodyIn<Body>(context)(*context, block);
    return true;
  };
  static cpu::Kernel& kernel = newKernel({nullptr, run, cpu::abi::Isa::kBaseline, flags, 32, 0, 1});
  return launchOf(kernel, blocks, 1, body);
}

inline void submit(Queue* queue, const Command& command) {
  engine().submit(queue, {reinterpret_cast<const std::byte*>(&command), command.bytes});
}

inline Fence* record(Queue* queue, bool timed = false) {
  Fence* fence = engine().createFence(0, timed);
  submit(queue, FenceCommand{{Op::kRecord, sizeof(FenceCommand)}, fence});
  return fence;
}

inline void waitOn(Queue* queue, Fence* fence) {
  submit(queue, FenceCommand{{Op::kWait, sizeof(FenceCommand)}, fence});
}

inline HostCall hostCall(void (*function)(void*), void* data) {
  return {{Op::kHostCall, sizeof(HostCall)}, reinterpret_cast<void*>(function), data, 0, 0};
}

inline Copy copy(void* to, const void* from, uint64_t bytes) {
  const auto side = [](const void* base) {
    return CopySide{reinterpret_cast<uint64_t>(base), 0, 0, Place::kDevice, {}};
  };
  return {{Op::kCopy, sizeof(Copy)}, side(to), side(from), bytes, 1, 1};
}

inline Fill fill(void* to, uint32_t value, uint32_t elementBytes, uint64_t elements) {
  return {{Op::kFill, sizeof(Fill)}, reinterpret_cast<uint64_t>(to), 0, 0, elements, 1, 1, value, elementBytes};
}

template <class Body>
void onThreads(int count, Body body) {
  std::vector<std::jthread> threads;
  for (int index = 0; index < count; index++) threads.emplace_back(body, index);
}

}  // namespace rig
