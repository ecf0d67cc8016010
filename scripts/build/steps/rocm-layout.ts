import { writeFileSync } from "node:fs";
import { dirname, relative } from "node:path";
import { task, type Step } from "../tasks.ts";

/** The places where ROCm has had its clang. CMake refuses a compiler called hipcc. */
const compilerNames = ["llvm/bin/clang++", "lib/llvm/bin/clang++"];

// A file and not a link, since npm packs no links.
function launcher(output: string): Promise<string> {
  const launch = relative(dirname(output), "src/cli/launch.js");
  const text = `#!/usr/bin/env node\nimport("${launch}").then(({ launch }) => launch("hipcc"));\n`;
  return task({ output, inputs: [], recipe: text, make: (path) => writeFileSync(path, text, { mode: 0o755 }) });
}

/** Adds the files that make the root look like a ROCm installation to a build system. */
export default {
  run: () => Promise.all(compilerNames.map(launcher)),
} satisfies Step;
