// Writes a folder of the tests and benchmarks that runs on a machine with an NVIDIA GPU, and no Node or clang.
import { cpSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { Command } from "commander";
import { root } from "../../src/root.ts";
import { main, run } from "../process.ts";
import { writeTests } from "./tests.ts";
import { copyProduct, copyTools } from "./toolchain.ts";

const command = new Command("npm run gpu-bundle --")
  .argument("[folder]", "where the bundle goes", "build/gpu-bundle")
  .option("--only <filter...>", "only the test files whose paths hold one of these", [])
  .option("--no-bench", "leave out the benchmarks")
  .option("--no-tools", "leave out Node, clang and LLVM, and the tests that need them")
  .parse();

await main("gpu-bundle", async () => {
  const folder = resolve(command.processedArgs[0]);
  const { only, bench, tools } = command.opts<{ only: string[]; bench: boolean; tools: boolean }>();
  const product = join(folder, "gpu-root");
  rmSync(product, { recursive: true, force: true });
  copyProduct(product);
  if (tools) await copyTools(join(product, "tools"));
  await writeTests(join(product, "tests"), only, tools);
  if (bench) {
    await run([process.execPath, "--import", "tsx", "bench/main.ts", "--export", join(folder, "bench"), "--nvcc"]);
  }
  cpSync(join(root, "scripts/gpu-bundle/run.sh"), join(folder, "run.sh"));
  console.log(`Copy ${folder} to the GPU machine, and run its run.sh there.`);
});
