import type { KernelInfo } from "../../api/code-object.ts";
import type { Pass, PassHooks, SourceLocation, TargetMachine } from "../llvm/index.ts";

export interface PtxOptions extends PassHooks {
  /** Keeps source lines, for profilers and compute-sanitizer. It does not change the code. */
  readonly lineInfo?: boolean;
  /** Hears of code that will trap on an NVIDIA GPU, though the CPU can run it. */
  readonly onWarning?: (message: string, location?: SourceLocation) => void;
}

export interface PtxJob {
  readonly kernels: readonly KernelInfo[];
  readonly options: PtxOptions;
  readonly machine: TargetMachine;
}

export type PtxPass = Pass<PtxJob>;

/** The whole module has no PTX form. The build can go on for the CPU alone. */
export class NoPtxError extends Error {}
