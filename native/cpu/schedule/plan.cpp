#include "plan.h"

#include "../kernel/module.h"
#include "../transfer.h"

namespace rosehip::cpu {
namespace {

constexpr uint64_t kTransferItemBytes = 64 << 10;

Cost copyCost, fillCost;

Plan planLaunch(const Launch& launch) {
  Kernel& kernel = *static_cast<Kernel*>(launch.kernel);
  const bool isOrdered = launch.cooperative || (kernel.code.flags & abi::kPolls);
  const uint64_t blockSize = launch.block[0] * launch.block[1] * launch.block[2], hint = kernel.chunkHint();
  return {
      .command = &launch,
      .items = uint64_t{launch.grid[0]} * launch.grid[1] * launch.grid[2],
      .grain = isOrdered || hint <= 1 ? 1 : hint * std::max<uint64_t>(abi::kUsualBlockSize / blockSize, 1),
      .cost = &kernel.threadCost,
      .costPerItem = float(blockSize),
      .isOrdered = isOrdered,
      .isCooperative = launch.cooperative != 0,
  };
}

Plan planLaunches(const Launches& launches) {
  return {
      .command = &launches,
      .items = launches.starts.back(),
      .grain = 1,
      .cost = &launches.blockCost,
      .costPerItem = 1,
      .isOrdered = false,
      .isCooperative = false,
  };
}

Plan planTransfer(const Command& transfer) {
  const uint64_t items = transferBytes(transfer) / kTransferItemBytes;
  return {
      .command = &transfer,
      .items = items > 1 && isDivisible(transfer) ? items : 1,
      .grain = 1,
      .cost = transfer.op == Op::kCopy ? &copyCost : &fillCost,
      .costPerItem = 1,
      .isOrdered = false,
      .isCooperative = false,
  };
}

}  // namespace

Launches::Launches(const std::vector<const Command*>& launches) : Command{kLaunches, sizeof(Launches)} {
  for (const Command* launch : launches) starts.push_back(starts.back() + plans.emplace_back(planFor(*launch)).items);
}

Plan planFor(const Command& command) {
  if (command.op == kLaunches) return planLaunches(static_cast<const Launches&>(command));
  return runsKernel(command) ? planLaunch(static_cast<const Launch&>(command)) : planTransfer(command);
}

void transferItems(const Plan& plan, uint64_t first, uint64_t count) {
  // The last item takes the remainder too.
  const uint64_t begin = first * kTransferItemBytes;
  const uint64_t end =
      first + count == plan.items ? transferBytes(*plan.command) : (first + count) * kTransferItemBytes;
  transferPart(*plan.command, begin, end - begin);
}

}  // namespace rosehip::cpu
