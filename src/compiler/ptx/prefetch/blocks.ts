/**
 * A thread that handles one element spends most of its short life waiting for it. Blocks start in order, so in a large
 * grid each asks L2 for what a block that starts a little later will read.
 */
import { Builder, types, type Func, type Instruction, type Value } from "../../llvm/index.ts";
import { inlinePtx } from "../inline-ptx.ts";
import type { PtxPass } from "../job.ts";
import { entriesOf } from "../kernels.ts";
import { blocksInLoops } from "../loops.ts";
import { dependentsOf, prefetch, registerPrefix, streamsAmong } from "./streams.ts";

/** Their product is the threads in one step along an axis, in a kernel that knows no slower axis. */
const stepSizes: Record<string, string[]> = {
  x: ["ntid.x", "ntid.y"],
  y: ["ntid.x", "ntid.y", "nctaid.x"],
  z: ["ntid.x", "ntid.y", "ntid.z", "nctaid.x", "nctaid.y"],
};
/** How far to look ahead, for each multiprocessor. Rounding may double it. */
const threadsAhead = 1024;
/** A grid of fewer such distances may well find its data in L2. */
const leastDistances = 8;

/** The block that lies the distance further along an axis, and whether it is worth a prefetch. */
function laterBlock(builder: Builder, axis: string): { id: Value; isWanted: Value } {
  const read = (name: string): Value => builder.intrinsic(registerPrefix + name, []);
  const threadsPerStep = stepSizes[axis].map(read).reduce((product, size) => builder.mul(product, size));
  const log = inlinePtx(builder, "bfind.u32 $0, $1;", [types.i32], [threadsPerStep]);
  const steps = builder.binary("lshr", builder.mul(read("nsmid"), threadsAhead), log);
  const [id, count] = [builder.add(read(`ctaid.${axis}`), steps), read(`nctaid.${axis}`)];
  const isLarge = builder.icmp("ult", steps, builder.binary("udiv", count, leastDistances));
  return { id, isWanted: builder.and(isLarge, builder.icmp("ult", id, count)) };
}

/** A later block may wait for the host to write its data, which must not reach L2 before that. */
function mayWait(instruction: Instruction): boolean {
  return instruction.opcode === "load" && (instruction.isVolatile || instruction.ordering !== "none");
}

function prefetchFor(kernel: Func): void {
  const { instructions } = kernel;
  const idsAlong = (axis: string): Instruction[] =>
    instructions.filter((each) => each.callee?.name === `${registerPrefix}ctaid.${axis}`);
  const slowest = Object.keys(stepSizes).findLast((axis) => idsAlong(axis).length > 0);
  if (!slowest || instructions.some(mayWait)) return;

  const ids = idsAlong(slowest);
  const moving = dependentsOf(ids);
  const inLoops = blocksInLoops(kernel);
  const runOnce = instructions.filter(({ block }) => !inLoops.has(block));
  const streams = streamsAmong(runOnce, moving, ids);
  if (streams.length === 0) return;

  const builder = new Builder().before(kernel.entry.instructions.find(({ opcode }) => opcode !== "alloca")!);
  const { id, isWanted } = laterBlock(builder, slowest);
  for (const load of streams) {
    prefetch(builder.before(load.next!), load, moving, new Map(ids.map((each) => [each, id])), isWanted);
  }
}

export const prefetchBlocks: PtxPass = {
  name: "prefetchBlocks",
  run(module, { kernels }) {
    entriesOf(module, kernels).forEach(prefetchFor);
  },
};
