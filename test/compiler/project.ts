import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hipcc, run, runOk, scratchFolder, type RunOptions } from "../support/hip.ts";

export const runtimeHeader = "#include <hip/hip_runtime.h>\n";

/** A program that prints what its kernel computes from `expression`. */
export function printing(expression: string, declarations = ""): string {
  return `${runtimeHeader}${declarations}
__global__ void compute(int* out) { *out = ${expression}; }
int main() {
  int* out;
  if (hipMallocManaged(&out, sizeof(int))) return 1;
  compute<<<1, 1>>>(out);
  if (hipDeviceSynchronize()) return 1;
  printf("%d\\n", *out);
}
`;
}

/** A scratch folder with these files in it, and the tools to work there. */
export function project(files: Record<string, string> = {}, name = "project") {
  const cwd = join(scratchFolder(), name);
  mkdirSync(cwd);
  const write = (file: string, text: string) => writeFileSync(join(cwd, file), text);
  for (const [file, text] of Object.entries(files)) write(file, text);
  return {
    cwd,
    write,
    read: (file: string) => readFileSync(join(cwd, file), "latin1"),
    list: () => readdirSync(cwd).sort(),
    hipcc: (...args: string[]) => runOk(hipcc, args, { cwd }),
    tryHipcc: (args: string[], options: RunOptions = {}) => run(hipcc, args, { cwd, ...options }),
    tool: (program: string, ...args: string[]) => runOk(program, args, { cwd }),
    output: async (program = "a.out", env = {}) => (await runOk(join(cwd, program), [], { cwd, env })).stdout,
  };
}
