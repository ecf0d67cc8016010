import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { buildHip, offerToGpuBundle, root, run } from "../support/hip.ts";

// AMD's own tests, which lie outside the project. The other tests here cover the same behaviour.
const folder = resolve(root, "../shared/seeds");
const harness = join(folder, "harness");
const seeds = ["callback_threads", "cu_mask", "event_race", "host_func_capture", "memcpy_threads"];

const obstacle = !existsSync(folder)
  ? `there is no ${folder}`
  : !existsSync("/usr/include/catch2/catch.hpp") && "Catch2 v2 is not installed";
if (obstacle) console.warn(`Skipping the seeds: ${obstacle}.`);

const commonFlags = ["-std=c++17", "-O2", `-I${harness}`];
const main = {
  source: join(harness, "catch_main.cpp"),
  options: { compiler: "clang++-19", flags: ["-std=c++17", "-c"] },
};
let catchMain;

async function build(seed) {
  const inputs = readdirSync(harness).map((name) => join(harness, name));
  const flags = [...commonFlags];
  if (seed !== "event_race") {
    catchMain ??= buildHip(main.source, main.options);
    flags.push(`-Wl,${await catchMain}`);
  }
  return buildHip(join(folder, `${seed}.cc`), { flags, inputs });
}

for (const seed of obstacle ? [] : seeds) {
  const shared = seed === "event_race" ? undefined : main;
  offerToGpuBundle({ sources: [join(folder, `${seed}.cc`)], options: { flags: commonFlags }, shared });
}

describe.skipIf(obstacle)("seeds", () => {
  test.for(seeds)("%s passes on one CPU device and on four", { timeout: 300_000 }, async (seed) => {
    const program = await build(seed);
    // The kernels mostly wait for the clock, so the two runs go well side by side.
    const results = await Promise.all(
      ["cpu", "cpu:4"].map((devices) => run(program, [], { env: { ROSEHIP_DEVICES: devices }, timeoutMs: 200_000 })),
    );
    for (const { signal, status, stdout, stderr } of results) expect(signal ?? status, stdout + stderr).toBe(0);
  });
});
