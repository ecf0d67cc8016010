// Turns a signal that kernel code raises into the end of its launch. Every other signal goes to
// whatever handler the program had.
#pragma once

namespace rosehip::cpu {

// Programs and test frameworks set handlers at any time. Calling this again puts ours back in front of them.
void catchKernelFaults();

// Gives this thread a stack for signals if it has none, since an overflow leaves no other.
void prepareThreadForFaults();

}  // namespace rosehip::cpu
