import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { buildHip, hipcc, root, runOk, scratchFolder, testCases } from "../support/hip.ts";
import { assemble, ptxas, ptxIn } from "../support/ptx.ts";

const samples = ["test/language/samples.h", "test/language/on_device.h"];
const mathFolder = "src/compiler/ptx/support/math";

testCases("test/cuda/lowering.hip");
testCases("test/cuda/quick_math.hip", { flags: ["-std=c++20", "--rosehip-scalar"], inputs: samples });
testCases("test/cuda/quick_math_model.cpp", {
  compiler: "clang++-19",
  flags: ["-std=c++20", "-O2", "-ffp-contract=off"],
  inputs: [...samples, ...readdirSync(join(root, mathFolder)).map((name) => join(mathFolder, name))],
  env: { ROSEHIP_DEVICES: "cpu" },
});
testCases("test/cuda/waves.hip");
testCases("test/cuda/waves.hip", { flags: ["--rosehip-scalar", "--rosehip-no-ptx"], env: { ROSEHIP_DEVICES: "cpu" } });

describe("PTX", () => {
  let ptx, warnings;
  const entry = (name) => new RegExp(`\\.entry ${name}\\([^]*?\\n}`).exec(ptx)[0];

  beforeAll(async () => {
    const folder = mkdtempSync(join(tmpdir(), "rosehip-test-"));
    const output = join(folder, "instructions.co");
    const source = join(root, "test/cuda/instructions.hip");
    warnings = (await runOk(hipcc, ["--genco", "-g", "--rosehip-verify", source, "-o", output])).stderr;
    ptx = ptxIn(output);
    return () => rmSync(folder, { recursive: true });
  });

  test("targets sm_70, optimised, with source lines", () => {
    expect(ptx).toMatch(/^\.target sm_70$/m);
    expect(ptx).toMatch(/\.file\s+\d+ ".*instructions\.hip"/);
    expect(entry("copyVectors")).toMatch(/\.loc\s+\d+ 18 /);
  });

  test("keeps the order, scope and address space of atomics", () => {
    expect(entry("orderedAtomics").match(/(atom|ld|st|fence)\.(relaxed|acq|release|sc)[\w.]+/g)).toEqual([
      "atom.relaxed.gpu.shared.add.u32",
      "atom.acq_rel.sys.global.add.u32",
      "st.release.gpu.global.b32",
      "fence.sc.gpu",
      "ld.acquire.cta.global.b32",
    ]);
  });

  test("uses launch bounds, __restrict__ and whole vectors", () => {
    expect(entry("copyVectors")).toMatch(/\.maxntid 128[^]*ld\.global\.nc\.v4[^]*st\.global\.v4/);
    expect(entry("orderedAtomics")).not.toContain(".maxntid");
  });

  test("has a narrow twin for vectors that the arguments leave misaligned", () => {
    expect(entry("copyVectors")).toMatch(/ld\.global\.nc\.u8/);
  });

  test("unrolls enough to keep a small array in registers", () => {
    expect(entry("smallArrayInRegisters")).not.toContain(".local");
    expect(entry("smallArrayInRegisters").match(/ex2\.approx/g)).toHaveLength(36);
  });

  test("prefetches what a grid-stride loop will read, and only that", () => {
    expect(entry("gridStride").match(/prefetch\.global\.L2/g)).toHaveLength(1);
    expect(entry("copyVectors")).not.toContain("prefetch");
  });

  test("prefetches a row in its first pass, and nothing that all blocks read", () => {
    expect(entry("twoPasses").match(/prefetch\.global\.L2|div\.\w+/g)).toEqual(["prefetch.global.L2", "div.rn"]);
  });

  test("prefetches each array for a later block, unless that may wait for its data", () => {
    expect(entry("elementEach").match(/prefetch\.global\.L2/g)).toHaveLength(1);
    expect(entry("elementAfterFlag")).not.toContain("prefetch");
  });

  const waveSteps = (name) =>
    entry(name)
      .match(/(ld|st)\.(shared|global)|(bar|vote|shfl)\.[^;]*|activemask/g)
      .map((step) => step.replace(/^(vote|shfl|bar\.warp)\..*\s(%|-1)\w*$/, "$1 $2").replace(/^bar\.sync.*/, "barrier"))
      .join(", ");

  test("a kernel with no hazard and no warp operation never waits for its lanes", () => {
    expect(waveSteps("exchangeAfterBarrier")).toBe("ld.global, st.shared, barrier, ld.shared, st.global");
  });

  test("lanes meet between a read and a write, with no vote for a short branch", () => {
    expect(waveSteps("exchangeInBranch")).toContain("barrier, ld.shared, bar.warp -1, st.shared, barrier");
  });

  test("the sides of a branch that both use shared memory take turns", () => {
    expect(entry("exchangeOnBothSides")).toContain("bar.warp.sync");
    expect(entry("exchangeOnBothSides")).not.toContain("trap");
  });

  test("a tile's loads all start before the meetings between its stores", () => {
    expect(waveSteps("fillTile")).toMatch(/ld\.global.*ld\.global.*ld\.global.*bar\.warp -1.*bar\.warp -1.*barrier/);
  });

  test("a shuffle in a branch takes its mask from a vote, and one after it waits for all lanes", () => {
    expect(waveSteps("shuffleInBranch")).toBe("ld.global, vote -1, vote %, shfl %, vote -1, shfl -1, st.global");
  });

  test("warns of what will trap, and still builds", () => {
    expect(warnings).toMatch(/instructions\.hip:31.*warning: .*integers of this width is not supported on NVIDIA GPUs/);
    expect(entry("oddConversion")).toContain("trap;");
  });

  test.skipIf(!ptxas).for(["sm_70", "sm_75", "sm_90"])("assembles for %s", async (arch, { skip }) => {
    if (!(await runOk(ptxas, ["--help"])).stdout.includes(`'${arch}'`)) skip("CUDA 13's ptxas no longer has it");
    const programs = await Promise.all(["lowering", "waves"].map((name) => buildHip(`test/cuda/${name}.hip`)));
    for (const each of [ptx, ...programs.map(ptxIn)]) {
      expect((await assemble(each, arch)).stderr).not.toContain("error");
    }
  });
});

test("a module that PTX cannot hold builds for the CPU, and says why", async () => {
  const folder = scratchFolder();
  const source = "#include <hip/hip_runtime.h>\nstruct Ring { Ring* next; };\n__device__ Ring ring{&ring};\n";
  writeFileSync(join(folder, "ring.hip"), source);
  const { stderr } = await runOk(hipcc, ["--genco", "ring.hip", "-o", "ring.co"], { cwd: folder });
  expect(stderr).toMatch(/warning: .* CPU only: the initial value of ring leads to a cycle of pointers/);
  expect(readFileSync(join(folder, "ring.co"), "latin1")).not.toContain(".target sm_");
});
