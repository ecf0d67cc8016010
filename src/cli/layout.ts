import { join } from "node:path";
import { root } from "../root.ts";

/** Holds `clang++`, which is hipcc under the name and in the place that CMake and ROCm's users expect. */
export const clangFolder = join(root, "llvm/bin");

export const runtimeLibrary = join(root, "lib/libamdhip64.so.6");
