/** Vector code is most of a build, so a module's kernels are dealt out to processes on the idle cores. */
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import type { KernelInfo } from "../../api/code-object.ts";
import { root } from "../../root.ts";
import type { CpuCode, CpuOptions } from "../cpu/options.ts";
import { addressSpaces, runPipeline, type Func, type IrModule, type Variable } from "../llvm/index.ts";
import { kernelFunction } from "../retarget/kernel-parameters.ts";
import type { Scratch } from "./scratch.ts";
import { runTool } from "./tools.ts";

/** What src/cli/bin/cpu-shard.ts is given. */
export interface ShardRequest {
  readonly bitcode: Uint8Array;
  readonly kernels: readonly KernelInfo[];
  readonly options: CpuOptions;
}

const maxShards = 8;
/** Starting a process costs about as much as building one kernel. */
const kernelsWorthAProcess = 2;

/** The cores that nothing but this build is using. */
export function idleCores(): number {
  const runnable = Number(/(\d+)\//.exec(readFileSync("/proc/loadavg", "utf8"))?.[1] ?? 0);
  const ours = 2; // This process and the host pass.
  return availableParallelism() - Math.max(0, runnable - ours);
}

/** Roughly a function's size once its callees are inlined. */
function weightOf(func: Func, known: Map<Func, number>): number {
  if (!known.has(func)) {
    known.set(func, 0);
    const weights = func.instructions.map(({ callee }) => (callee ? weightOf(callee, known) : 0) + 1);
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    known.set(func, total);
  }
  return known.get(func)!;
}

/** Splits the kernels into at most `jobs` groups of about equal work. */
export function dealKernels(module: IrModule, kernels: readonly KernelInfo[], jobs: number): (readonly KernelInfo[])[] {
  const count = Math.min(jobs, maxShards, Math.ceil(kernels.length / kernelsWorthAProcess));
  // Each shard has its own copy of a device function, so one whose address is taken would have several.
  if (count <= 1 || module.definedFunctions.some((func) => func.users.length > func.calls.length)) return [kernels];

  const known = new Map<Func, number>();
  const weighed = kernels.map((kernel) => ({ kernel, weight: weightOf(kernelFunction(module, kernel), known) }));
  const groups = Array.from({ length: count }, () => ({ kernels: [] as KernelInfo[], weight: 0 }));
  for (const { kernel, weight } of weighed.sort((a, b) => b.weight - a.weight)) {
    const lightest = groups.reduce((least, group) => (group.weight < least.weight ? group : least));
    lightest.kernels.push(kernel);
    lightest.weight += weight;
  }
  return groups.map((group) => group.kernels);
}

function inMemory(module: IrModule): Variable[] {
  return module.variables.filter((variable) => variable.type.addressSpace !== addressSpaces.shared);
}

/** Lets the other shards refer to the variables, which the first shard keeps. */
export function shareVariables(module: IrModule): void {
  inMemory(module).forEach((variable, index) => {
    if (variable.linkage === "external") return;
    variable.linkage = "external";
    variable.visibility = "hidden";
    variable.name ||= `rosehip.variable.${index}`;
  });
}

/** Deletes the kernels that are not among `kernels`. */
export function keepKernels(module: IrModule, kernels: readonly KernelInfo[]): void {
  const kept = new Set(kernels.map((kernel) => kernelFunction(module, kernel)));
  for (const func of module.definedFunctions) if (!kept.has(func)) func.linkage = "internal";
  runPipeline(module, "globaldce");
}

/** Starts a process that builds these kernels of `module`. */
export async function buildShard(
  module: IrModule,
  kernels: readonly KernelInfo[],
  options: CpuOptions,
  scratch: Scratch,
): Promise<CpuCode> {
  const shard = module.clone();
  for (const variable of inMemory(shard)) {
    if (variable.isReadOnly) variable.linkage = "available_externally";
    else variable.initializer = undefined;
  }
  keepKernels(shard, kernels);
  const request: ShardRequest = { bitcode: shard.toBitcode(), kernels, options };
  shard.dispose();

  const answer = scratch.path("shard.out");
  const program = join(root, "lib/rosehip/cpu-shard.mjs");
  await runTool(process.execPath, [program, scratch.write("shard.in", serialize(request)), answer]);
  return deserialize(readFileSync(answer)) as CpuCode;
}
