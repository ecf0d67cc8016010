// Writes a folder of the tests and benchmarks that runs on a machine with an NVIDIA GPU and no Node.
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { Command } from "commander";
import { root } from "../../src/root.ts";
import { buildHip, type CaseOptions } from "../../test/support/hip.ts";
import { main, run } from "../process.ts";

/** One call of `testCases`. */
interface Suite {
  sources: string[];
  names: string[];
  options: CaseOptions;
}

async function listSuites(filters: string[]): Promise<Suite[]> {
  const list = join(root, "build/gpu-suites.jsonl");
  mkdirSync(join(root, "build"), { recursive: true });
  writeFileSync(list, "");
  const names = `--json=${join(root, "build/gpu-tests.json")}`;
  await run([join(root, "node_modules/.bin/vitest"), "list", ...filters, names], { ROSEHIP_LIST_CASES: list });
  return readFileSync(list, "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** A suite that chooses devices, a CPU mode or wave 64 is about the CPU. One that uses hiprtc needs the compiler. */
function suitsGpu({ options: { env = {}, flags = [] } }: Suite): boolean {
  const setsRuntime = Object.keys(env).some((name) => name.startsWith("ROSEHIP_"));
  return !setsRuntime && !flags.some((flag) => /--rosehip-|gfx9|-lhiprtc/.test(flag));
}

async function writeTests(folder: string, filters: string[]): Promise<void> {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const suites = (await listSuites(filters)).filter(suitsGpu);
  const lines: string[] = [];
  for (const [index, { sources, names, options }] of suites.entries()) {
    const program = `${basename(sources[0]).replace(/\.\w+$/, "")}-${index}`;
    console.log(`  tests/${program}`);
    try {
      copyFileSync(await buildHip(sources, options), join(folder, program));
    } catch (error) {
      // Its cases stay on the list, so that run.sh reports them as failed.
      console.error((error as Error).message);
      process.exitCode = 1;
    }
    lines.push(...names.map((name) => `${program} ${name}\n`));
  }
  writeFileSync(join(folder, "cases.txt"), lines.join(""));
}

const command = new Command("npm run gpu-bundle --")
  .argument("[folder]", "where the bundle goes", "build/gpu-bundle")
  .option("--only <filter...>", "only the test files whose paths hold one of these", [])
  .option("--no-bench", "leave out the benchmarks")
  .parse();

await main("gpu-bundle", async () => {
  const folder = resolve(command.processedArgs[0]);
  const { only, bench } = command.opts<{ only: string[]; bench: boolean }>();
  await writeTests(join(folder, "tests"), only);
  if (bench)
    await run([process.execPath, "--import", "tsx", "bench/main.ts", "--export", join(folder, "bench"), "--nvcc"]);
  mkdirSync(join(folder, "lib"), { recursive: true });
  for (const library of ["libamdhip64.so.6", "libhiprtc.so.6"]) {
    copyFileSync(join(root, "lib", library), join(folder, "lib", library));
  }
  copyFileSync(join(root, "scripts/gpu-bundle/run.sh"), join(folder, "run.sh"));
  console.log(`Copy ${folder} to the GPU machine, and run its run.sh there.`);
});
