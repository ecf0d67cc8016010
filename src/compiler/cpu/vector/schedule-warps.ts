/** Needs warp functions. Leaves each kernel with the entry that picks a variant and runs whole blocks. */
import { constants } from "../../../abi/kernel.ts";
import { adoptLocations } from "../../debug/adopt-locations.ts";
import {
  Builder,
  constInt,
  forgetInstructions,
  type Func,
  type IrModule,
  type Pass,
  runPipeline,
  types,
  type Value,
} from "../../llvm/index.ts";
import { isaLevels, loadField } from "../abi.ts";
import type { BlockShape, CpuKernel } from "../job.ts";
import { loadArguments } from "../kernel-arguments.ts";
import { squeezed } from "../late/fit-to-block.ts";
import { targetFunction } from "../target.ts";
import type { VectorJob, VectorPlan, WarpCode } from "./job.ts";
import { countWarps, maxWarpsPerBlock, testFit, turned } from "./plan/variants.ts";
import { markArgumentFields } from "./schedule/argument-fields.ts";
import { Regions } from "./schedule/regions.ts";
import { runInPhases } from "./schedule/run-in-phases.ts";
import { runInRounds } from "./schedule/run-in-rounds.ts";
import { runThrough } from "./schedule/run-through.ts";
import { loadDimensions, Runner, runnerType } from "./schedule/runner.ts";
import { shapesAcross } from "./shapes/infer-shapes.ts";
import { isUniform } from "./shapes/shape.ts";
import { pauses } from "./thread/thread-function.ts";

/** The threads that take turns in a grid-stride loop: enough for long runs of memory, and few enough for the cache. */
const threadsInTurn = 8192;
/** Blocks are numbered along x, so only a large chunk has long runs along another axis. */
const blocksOfManyRows = 1 << 14;
/** Each phase has its own copy of the code that follows a barrier under a condition. */
const maxOverlap = 3;

export const scheduleWarps: Pass<VectorJob> = {
  name: "cpu-schedule",
  run(module, { plans, machine, block }) {
    if (plans.size === 0) return;
    // No merging of equal values yet: it would make more of them live across pauses.
    runPipeline(module, "function(mem2reg,instsimplify,adce,simplifycfg,lcssa)", { machine });
    for (const [kernel, all] of plans) {
      kernel.runBlocks = addDispatcher(module, kernel, all, block);
      kernel.chunkHint = Math.max(...all.map(blocksAtOnce));
      for (const { func } of all.flatMap((plan) => plan.variants)) func.erase();
      forgetInstructions();
    }
  },
};

function blocksAtOnce({ streamsRows, tallies, traits, variants: [{ variant, limit }] }: VectorPlan): number {
  if (variant.along === "y" || variant.along === "z") return blocksOfManyRows;
  const gains = streamsRows || tallies || limit || variant.along || traits.stridingLoops.length > 0;
  return gains ? threadsInTurn / constants.usualBlockSize : 1;
}

function addDispatcher(module: IrModule, kernel: CpuKernel, plans: readonly VectorPlan[], block?: BlockShape): Func {
  const func = module.addFunction(`${kernel.func.name}.blocks`, runnerType(types.i1));
  func.linkage = "internal";
  func.attributes("result").add("zeroext");
  targetFunction(func);
  const builder = new Builder().atEnd(func.addBlock());
  for (const plan of plans) {
    for (const code of plan.variants) {
      const [suits, next] = [func.addBlock(), func.addBlock()];
      builder.branch(testLaunch(builder, func, kernel, plan, code, block), suits, next);
      builder.atEnd(suits).call(addRunner(kernel, plan, code, block), func.params);
      builder.return(constInt(types.i1, 1));
      builder.atEnd(next);
    }
  }
  builder.return(constInt(types.i1, 0));
  return func;
}

function testLaunch(
  builder: Builder,
  func: Func,
  kernel: CpuKernel,
  plan: VectorPlan,
  code: WarpCode,
  block?: BlockShape,
): Value {
  const [context, first, count] = func.params;
  const given = loadDimensions(builder, context, "blockDim");
  const blockDim = block ? squeezed(block).map((size) => constInt(types.i32, size)) : given;
  const tests = [
    builder.icmp("uge", loadField(builder, context, "supportedIsa"), isaLevels[plan.target.level]),
    ...(block?.map((size, axis) => builder.icmp("eq", given[axis], size)) ?? []),
    testFit(builder, code.variant, plan.traits, blockDim),
  ];
  if (code.variant.along === "blocks") {
    const [, rows, layers] = loadDimensions(builder, context, "gridDim");
    tests.push(builder.icmp("eq", builder.or(rows, layers), 1));
    tests.push(builder.icmp("eq", builder.and(builder.or(first, count), code.variant.columns - 1), 0));
  }
  if (code.variant.spansBlocks && !block) {
    // A grid whose rows fill under half a warp does better in the next variant.
    const [blocks] = turned(code.variant, loadDimensions(builder, context, "gridDim"));
    tests.push(builder.icmp("uge", builder.mul(blocks, turned(code.variant, given)[0]), code.variant.columns / 2));
  }
  if (code.exactBits < 63) {
    tests.push(
      builder.icmp("ult", loadField(builder, context, "largestAllocation"), (1n << BigInt(code.exactBits)) - 4096n),
    );
  }
  if (code.needsSmallGrid || code.limit) {
    const [blocks, threads] = [
      turned(code.variant, loadDimensions(builder, context, "gridDim")),
      turned(code.variant, blockDim),
    ].map(([size]) => builder.resize(size, types.i64));
    const room = builder.sub(constInt(types.i64, 1n << 31n), builder.mul(blocks, threads));
    tests.push(builder.icmp("sge", room, 0));
    if (code.limit)
      tests.push(builder.icmp("ule", builder.call(code.limit, loadArguments(builder, context, kernel)), room));
  }
  return tests.reduce((a, b) => builder.and(a, b));
}

function addRunner(kernel: CpuKernel, plan: VectorPlan, code: WarpCode, block?: BlockShape): Func {
  const runner = new Runner(kernel, code, plan.tallies, block && squeezed(block));
  const width = code.variant.columns * code.variant.rows;
  markArgumentFields(code.func, kernel.func);
  const regions = new Regions(code.func);
  const resumed = regions.all.slice(1);
  const kinds = new Set(resumed.map((region) => region.pause));
  const hasOnlyBarriers = kinds.size === 1 && kinds.has(pauses.barrier);
  const mayHavePhases =
    plan.uses("phases") && hasOnlyBarriers && code.variant.fit === "tiles" && regions.overlap() <= maxOverlap;
  const shapes = mayHavePhases ? shapesAcross(code.func, "warps") : undefined;
  // Each page of unused frames would be probed at every call.
  const warps = block
    ? Number(countWarps(runner.builder, code.variant, runner.blockDim).integer)
    : maxWarpsPerBlock(code.variant);
  if (resumed.length === 0) {
    // LLVM would lift even the rare paths out of an innermost loop over one row.
    runThrough(runner, regions, plan.streamsRows || (code.variant.spansBlocks === true && !plan.traits.usesRows));
  } else if (shapes && resumed.every(({ start }) => shapes.divergence.isReachedTogether(start))) {
    runInPhases(runner, regions, (value) => isUniform(shapes.of(value)), warps, plan.uses("idle-warps"));
  } else {
    const joinsBlocks = kinds.has(pauses.turn);
    runInRounds(runner, regions, joinsBlocks ? threadsInTurn / width : warps, joinsBlocks);
  }
  const func = runner.finish();
  adoptLocations(func, kernel.func);
  return func;
}
