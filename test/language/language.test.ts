import { describe, expect, test } from "vitest";
import { project } from "../compiler/project.ts";
import { buildHip, run, runOk, testCases } from "../support/hip.ts";

const source = (name: string) => `test/language/${name}`;
const strict = ["-Wall", "-Wextra", "-Werror"];
const scalar = ["--rosehip-scalar", "--rosehip-no-ptx"];
const twoCpus = { ROSEHIP_DEVICES: "cpu:2" };
const topics = ["math", "intrinsics", "types", "warps", "groups", "atomics", "cpp", "amd_libraries"];

for (const name of topics) {
  testCases(source(`${name}.hip`), { flags: strict });
  testCases(source(`${name}.hip`), { flags: [...strict, ...scalar], env: twoCpus });
}

for (const flags of [strict, scalar, ["-O0"]]) testCases(source("alignment.hip"), { flags });

testCases(source("rocm_classes.hip"), { flags: strict });
testCases(source("own_names.hip"), { flags: [...strict, "--offload-arch=gfx90a"] });

testCases(source("groups.hip"), { flags: strict, env: twoCpus, only: /multi_grid/ });

const laneTests = ["warps.hip", "groups.hip", "amd_libraries.hip"].map(source);
testCases(laneTests, { flags: ["--offload-arch=gfx90a"], env: twoCpus });
testCases(source("warps.hip"), { flags: ["--offload-arch=gfx90a", ...scalar], env: twoCpus });

// The double forms take seconds each to build in vector mode.
testCases(source("special_math.hip"), { flags: [...strict, "--rosehip-scalar"] });
testCases(source("special_math.hip"), { flags: [...strict, "--rosehip-no-ptx", "-DFLOAT_ONLY"], env: twoCpus });

const flushing = [...strict, "-fgpu-flush-denormals-to-zero"];
testCases(source("subnormals.hip"), { flags: flushing });
testCases(source("subnormals.hip"), { flags: [...flushing, ...scalar], env: twoCpus });

describe("device output", () => {
  const build = () => buildHip(source("cpp.hip"), { flags: strict });

  test("printf writes whole lines in every format", async () => {
    const { stdout } = await runOk(await build(), ["printf_formats"]);
    const rest = "|ok  |0x10000000000| -1|7|%";
    expect(stdout.trimEnd().split("\n").sort()).toEqual([`a| 0.00${rest}`, `b| 0.25${rest}`, `c| 0.50${rest}`]);
  });

  test("a failed assertion names its line and condition", async () => {
    const { stderr } = await runOk(await build(), ["failed_assertion"]);
    expect(stderr).toMatch(/cpp\.hip:\d+: .*threadIdx\.x != 5. failed/);
  });

  test("so does one of the standard library's", async () => {
    const p = project({
      "a.hip": `#include <hip/hip_runtime.h>
        #include <array>
        __global__ void fill(int at) { std::array<int, 2> pair; pair[at] = 1; }
        int main() { fill<<<1, 1>>>(2); return hipDeviceSynchronize() != hipErrorAssert; }`,
    });
    await p.hipcc("a.hip", "-D_GLIBCXX_ASSERTIONS");
    const { stderr } = await runOk("./a.out", [], { cwd: p.cwd });
    expect(stderr).toMatch(/array:\d+: .*__n < this->size\(\). failed/);
  });
});

describe("the headers are clean", () => {
  const builds = [
    { name: "as HIP in C++11", file: "every_header.cpp", flags: ["-std=c++11", "-O0", ...scalar] },
    { name: "as HIP in C++20 with fast math", file: "every_header.cpp", flags: ["-std=c++20", "-ffast-math"] },
    { name: "as plain C++", file: "every_header.cpp", compiler: "g++", flags: ["-std=c++14", "-Iinclude"] },
    { name: "as C", file: "plain_c.c", compiler: "gcc", flags: ["-std=c11", "-Iinclude"] },
  ];

  test.for(builds)("$name", async ({ file, compiler, flags }) => {
    const program = await buildHip(source(file), { compiler, flags: [...strict, ...flags] });
    expect((await run(program, [])).status).toBe(0);
  });
});
