// Chooses between the CPU engine and the checker around it.
#include "checked_engine.h"
#include "cpu/cpu_engine.h"
#include "cpu/system/processor.h"
#include "findings.h"

rosehip::Engine& rosehip::startCpuEngine(int deviceCount) {
  Engine& engine = cpu::startEngine(deviceCount, cpu::usableCores());
  return check::findingsFolder() ? check::startCheckedEngine(engine) : engine;
}
