import { bindLlvm, Out, type Ref, takeBuffer, takeMessage } from "./ffi.ts";
import type { IrModule } from "./module.ts";

const c = bindLlvm({
  LLVMInitializeX86TargetInfo: ["void"],
  LLVMInitializeX86Target: ["void"],
  LLVMInitializeX86TargetMC: ["void"],
  LLVMInitializeX86AsmPrinter: ["void"],
  LLVMInitializeX86AsmParser: ["void"],
  LLVMInitializeNVPTXTargetInfo: ["void"],
  LLVMInitializeNVPTXTarget: ["void"],
  LLVMInitializeNVPTXTargetMC: ["void"],
  LLVMInitializeNVPTXAsmPrinter: ["void"],
  LLVMGetTargetFromTriple: ["int", "text", "out", "out"],
  LLVMCreateTargetMachine: ["ref", "ref", "text", "text", "text", "int", "int", "int"],
  LLVMCreateTargetDataLayout: ["ref", "ref"],
  LLVMCopyStringRepOfTargetData: ["ref", "ref"],
  LLVMTargetMachineEmitToMemoryBuffer: ["int", "ref", "ref", "int", "out", "out"],
  LLVMGetHostCPUFeatures: ["ref"],
  LLVMCreatePassBuilderOptions: ["ref"],
  LLVMPassBuilderOptionsSetLoopVectorization: ["void", "ref", "int"],
  LLVMPassBuilderOptionsSetLoopInterleaving: ["void", "ref", "int"],
  LLVMPassBuilderOptionsSetSLPVectorization: ["void", "ref", "int"],
  LLVMDisposePassBuilderOptions: ["void", "ref"],
  LLVMRunPasses: ["ref", "ref", "text", "ref", "ref"],
  LLVMGetErrorMessage: ["text", "ref"],
});

const backEnds = {
  "x86_64-unknown-linux-gnu": () => {
    c.LLVMInitializeX86TargetInfo();
    c.LLVMInitializeX86Target();
    c.LLVMInitializeX86TargetMC();
    c.LLVMInitializeX86AsmPrinter();
    c.LLVMInitializeX86AsmParser();
  },
  "nvptx64-nvidia-cuda": () => {
    c.LLVMInitializeNVPTXTargetInfo();
    c.LLVMInitializeNVPTXTarget();
    c.LLVMInitializeNVPTXTargetMC();
    c.LLVMInitializeNVPTXAsmPrinter();
  },
};

export type OptLevel = 0 | 1 | 2 | 3;

export interface PipelineOptions {
  /** Supplies costs, and the target's own passes. */
  readonly machine?: TargetMachine;
  /** Lets the default pipelines run LLVM's loop and straight-line vectorisers. */
  readonly vectorize?: boolean;
}

/** Runs a pipeline written as for `opt -passes=`. */
export function runPipeline(module: IrModule, pipeline: string, { machine, vectorize }: PipelineOptions = {}): void {
  const options = c.LLVMCreatePassBuilderOptions();
  c.LLVMPassBuilderOptionsSetLoopVectorization(options, Number(vectorize ?? false));
  c.LLVMPassBuilderOptionsSetLoopInterleaving(options, Number(vectorize ?? false));
  c.LLVMPassBuilderOptionsSetSLPVectorization(options, Number(vectorize ?? false));
  const error = c.LLVMRunPasses(module.ref, pipeline, machine?.ref ?? 0, options);
  c.LLVMDisposePassBuilderOptions(options);
  if (error !== 0) throw new Error(`LLVM refused the pipeline ${pipeline}: ${c.LLVMGetErrorMessage(error)}`);
}

/** The features of the CPU that runs the compiler, such as "avx2". */
export function hostFeatures(): Set<string> {
  const features = takeMessage(c.LLVMGetHostCPUFeatures()).split(",");
  return new Set(features.filter((feature) => feature.startsWith("+")).map((feature) => feature.slice(1)));
}

/** Generates position-independent code. */
export class TargetMachine {
  readonly ref: Ref;

  constructor(
    readonly triple: keyof typeof backEnds,
    cpu: string,
    features: string,
    level: OptLevel,
  ) {
    backEnds[triple]();
    const [target, message] = [new Out(), new Out()];
    if (c.LLVMGetTargetFromTriple(triple, target.cell, message.cell)) throw new Error(takeMessage(message.value));
    const [positionIndependent, defaultCodeModel] = [2, 0];
    this.ref = c.LLVMCreateTargetMachine(
      target.value,
      triple,
      cpu,
      features,
      level,
      positionIndependent,
      defaultCodeModel,
    );
  }

  get dataLayout(): string {
    return takeMessage(c.LLVMCopyStringRepOfTargetData(c.LLVMCreateTargetDataLayout(this.ref)));
  }

  /** Gives the module this machine's triple and data layout. */
  adopt(module: IrModule): void {
    module.triple = this.triple;
    module.dataLayout = this.dataLayout;
  }

  emit(module: IrModule, format: "assembly" | "object"): Buffer {
    const [message, buffer] = [new Out(), new Out()];
    if (
      c.LLVMTargetMachineEmitToMemoryBuffer(
        this.ref,
        module.ref,
        Number(format === "object"),
        message.cell,
        buffer.cell,
      )
    ) {
      throw new Error(`LLVM could not generate code: ${takeMessage(message.value)}`);
    }
    return takeBuffer(buffer.value);
  }
}
