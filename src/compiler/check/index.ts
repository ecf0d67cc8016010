/** `hipcc --check`: device code that reports its accesses to native/check. */
import { inlineCalls } from "../cpu/inline-calls.ts";
import type { CpuJob } from "../cpu/job.ts";
import type { Pass } from "../llvm/index.ts";
import { describeModule } from "./describe-module.ts";
import { forbidSpeculation, instrument } from "./instrument.ts";

/** Adds to the CPU's passes. They must be set to scalar mode. */
export function withCheckPasses(passes: readonly Pass<CpuJob>[]): Pass<CpuJob>[] {
  return [
    ...passes.flatMap((pass) => (pass === inlineCalls ? [forbidSpeculation, pass, instrument] : pass)),
    describeModule,
  ];
}
