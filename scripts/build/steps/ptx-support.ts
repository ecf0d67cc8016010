import { compile, type Step } from "../tasks.ts";

const target = ["--target=nvptx64-nvidia-cuda", "-march=sm_70", "-Xclang", "-target-feature", "-Xclang", "+ptx78"];
const language = ["-std=c++20", "-ffreestanding", "-fno-exceptions", "-fconvergent-functions", "-ffp-contract=off"];

/** Builds the bitcode that the PTX back end links into device code. */
export default {
  run: () =>
    compile("lib/rosehip/ptx.bc", "src/compiler/ptx/support/support.cpp", [
      ...target,
      ...language,
      ...["-O2", "-emit-llvm", "-nogpulib", "-Wall", "-Wextra", "-Werror"],
    ]),
} satisfies Step;
