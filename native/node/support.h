// What the Node API cannot do in JavaScript: hear from an engine's threads, and clean up after a worker that is gone.
#pragma once
#include <cstdint>

#define ROSEHIP_NODE_EXPORT extern "C" __attribute__((visibility("default")))

namespace rosehip::node {

// Gives up all that a thread held when it ended, once its work has finished.
void disownAll(uint32_t owner);

}  // namespace rosehip::node
