#include "cpu/cpu_engine.h"
#include "cpu/system/processor.h"

rosehip::Engine& rosehip::startCpuEngine(int deviceCount) { return cpu::startEngine(deviceCount, cpu::usableCores()); }
