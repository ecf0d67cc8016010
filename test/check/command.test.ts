/** `rosehip check` as a user runs it. */
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { KernelNames, shortKernelName } from "../../src/kernel-name.ts";
import { isSuppressed, parseSuppressions, sarifReport } from "../../src/report/index.ts";
import { buildHip, root, rosehip, run, scratchFolder } from "../support/hip.ts";

const source = `#include <hip/hip_runtime.h>
__global__ void fill(int* data) { data[threadIdx.x] = 1; }
int main(int argc, char** argv) {
  int* data;
  (void)hipMalloc(&data, SIZE * sizeof(int));
  fill<<<1, atoi(argv[1])>>>(data);
  (void)hipDeviceSynchronize();
  return argc > 2 ? atoi(argv[2]) : 0;
}
`;

describe("rosehip check", () => {
  const name = "größe test.hip";
  let cwd;
  const check = (...args) => run(rosehip, ["check", ...args], { cwd, timeoutMs: 200_000 });
  const checkSource = (options, ...args) => check(name, "-DSIZE=8", "--rosehip-no-ptx", ...options, "--", ...args);
  const readJson = (file) => JSON.parse(readFileSync(join(cwd, file), "utf8"));

  beforeAll(() => {
    cwd = join(root, "build/test/check-command"); // The same each time, so that the build is cached.
    rmSync(cwd, { recursive: true, force: true });
    mkdirSync(cwd, { recursive: true });
    // To clang, a lone carriage return ends a line too.
    writeFileSync(join(cwd, name), `\uFEFF${source.replace("\n", "\r").replaceAll("\n", "\r\n")}`);
  });

  test("reports an error as text, JSON and SARIF", async () => {
    const { status, stderr } = await checkSource(["--json", "out.json", "--sarif=out.sarif"], "10");
    expect(stderr).toContain(`${name}:2:53: error: kernel fill writes 4 bytes at offset 32, past the end`);
    expect(stderr).toContain("thread 8 of block 0, in kernel fill on the null stream");
    expect(stderr).toContain("    5 |   (void)hipMalloc(&data, SIZE * sizeof(int));\n");
    expect(stderr).toMatch(/seen 2 times\n[^]*rosehip check: 1 error, 1 warning\n$/);
    expect(status).toBe(1);

    const file = join(cwd, name);
    expect(readJson("out.json")).toMatchObject({
      version: 1,
      findings: [
        { kind: "out-of-bounds", severity: "error", locations: [2, 6, 5].map((line) => ({ file, line })) },
        { kind: "leak", severity: "warning", locations: [{ file, line: 5 }] },
      ],
    });
    const physicalLocation = { artifactLocation: { uri: "gr%C3%B6%C3%9Fe%20test.hip" }, region: { startLine: 2 } };
    expect(readJson("out.sarif").runs[0].results).toMatchObject([
      { ruleId: "out-of-bounds", level: "error", locations: [{ physicalLocation }] },
      { ruleId: "leak", level: "warning" },
    ]);
  });

  test("passes with only a warning, and keeps the program's own status", async () => {
    expect((await checkSource([], "8")).status).toBe(0);
    expect((await checkSource([], "9", "7")).status).toBe(7);
  });

  test("hides what is suppressed", async () => {
    writeFileSync(join(cwd, "known"), "\uFEFF# Known\r\n\r\nleak *\r\nout-of-bounds fill\r\n");
    expect(await checkSource(["--suppressions", "known"], "9")).toMatchObject({
      status: 0,
      stderr: "rosehip check: 0 errors, 0 warnings, 2 suppressed\n",
    });
  });

  test("checks each child of a command, and folds their repeats", async () => {
    const flags = ["--check", "--rosehip-no-ptx"];
    const build = (name) => buildHip(`test/check/${name}.hip`, { flags });
    const programs = [await build("bad_accesses"), await build("kernel_bugs")];
    const script = '"$0" by_one_byte; "$0" by_one_byte; "$1" two_barriers';
    const { status } = await check("--json", "all.json", "--", "sh", "-c", script, ...programs);
    const errors = readJson("all.json").findings.filter(({ severity }) => severity === "error");
    expect(Object.fromEntries(errors.map(({ kind, count }) => [kind, count]))).toEqual({
      "out-of-bounds": 2,
      "divergent-barrier": 1,
    });
    expect(status).toBe(1);
    expect(await run(programs[1], ["between_blocks"], { env: { ROSEHIP_DEVICES: "cpu" } })).toMatchObject({
      status: 0,
      stderr: "",
    });
  });

  test("sees into a kernel from hiprtc, though a plain run has cached it", async () => {
    const program = await buildHip("test/check/at_run_time.hip", { flags: ["-lhiprtc"] });
    expect((await run(program, ["past_the_end"], { env: { ROSEHIP_DEVICES: "cpu" } })).status).toBe(0);
    const { status, stderr } = await check("--", program, "past_the_end");
    expect(stderr).toMatch(/^fill\.hip:2:\d+: error: kernel fill writes 4 bytes at offset 124, past the end/);
    expect(status).toBe(1);
  });

  test("fails for what it could not check", async () => {
    const nothing = await check("--sarif", "none.sarif", "--", "true");
    expect(nothing).toMatchObject({ status: 1, stderr: expect.stringContaining("nothing was checked") });
    expect(readJson("none.sarif").runs[0].results).toMatchObject([
      { ruleId: "unchecked", locations: [{ physicalLocation: { artifactLocation: { uri: "true" } } }] },
    ]);
    const plain = await buildHip("test/engine/scheduling.hip", { flags: ["--rosehip-no-ptx"] });
    const { status, stderr } = await check("--", plain, "two_streams_overlap");
    expect(stderr).toContain("error: kernel takeTurns was not built for checking");
    expect(stderr).toContain("fix: build its file with hipcc --check");
    expect(status).toBe(1);
  });

  test.for([
    [[], "needs a source file"],
    [["absent.hip"], "absent.hip is not a file"],
    [["/bin/true"], "/bin/true is a program, not a source file"],
    [["--", "./absent"], "cannot run ./absent"],
    [["--json", "no/folder.json", "--", "true"], "cannot write no/folder.json"],
    [["--suppressions", name, "--", "true"], `${name}:2: "__global__" is no kind of finding`],
  ])("refuses %j in one line", async ([args, reason]) => {
    const { status, stderr } = await check(...args);
    expect(stderr.trimEnd().split("\n")).toEqual([expect.stringContaining(reason)]);
    expect(status).not.toBe(0);
  });
});

test.for([
  ["kernel-race *", true],
  ["leak *", false],
  ["* relax<*>", true],
  ["* relax", false],
  ["* solver.hip", true],
  ["* olver.hip", false],
  ["* solver.hip:12", true],
  ["* solver.hip:1", false],
  ["* third party/*", true],
])("the suppression %j applies: %s", ([rule, applies]) => {
  const notes = [{ text: "", place: { file: "/src/third party/solver.hip", line: 12 } }];
  const finding = { kind: "kernel-race", kernels: ["relax<float>"], notes };
  expect(isSuppressed(finding, parseSuppressions(rule, "rules"))).toBe(applies);
});

test("SARIF doubles braces, and counts columns in characters", () => {
  const file = join(scratchFolder(), "a.hip");
  writeFileSync(file, "/* größe */ x = 1;\n");
  const notes = [{ text: "{x}", place: { file, line: 1, column: 15 } }];
  const finding = { kind: "leak", severity: "warning", message: "a {b}", notes, count: 1 } as const;
  const location = { message: { text: "{{x}}" }, physicalLocation: { region: { startColumn: 13 } } };
  expect(sarifReport([finding], file)).toMatchObject({
    runs: [{ columnKind: "unicodeCodePoints", results: [{ message: { text: "a {{b}}" }, locations: [location] }] }],
  });
});

const policy = "library::RangePolicy<library::Device, library::Schedule<library::Static>, library::Index<long> >";
const lambda = "app::Solver<double>::step(int, float*) const::{lambda(int)#2}";

test.for([
  ["scale", "scale"],
  ["void ns::relax<float, 3>(float*, void (*)(int))", "ns::relax<float, 3>"],
  ["(anonymous namespace)::fill(int*)", "fill"],
  ["void each<run(int*)::{lambda(int)#1}>(run(int*)::{lambda(int)#1})", "each<run::lambda#1>"],
  ["void each<main::$_1>(main::$_1)", "each<main::lambda#2>"],
  [
    "void each<A::operator()(int) const::{lambda()#1}::operator()() const::{lambda()#3}>(int)",
    "each<A::lambda#1::lambda#3>",
  ],
  ["std::enable_if<(2)<(3), void>::type pick<2>(int)", "pick<2>"],
  [
    `void library::detail::launch<library::For<${lambda}, ${policy} >, 1024u>(int const*)`,
    "launch<For<step::lambda#2, RangePolicy<Device, Schedule<Static>, Index<long>>>, 1024u>",
  ],
])("the kernel %j is called %j", ([full, short]) => {
  expect(shortKernelName(full)).toBe(short);
});

test("kernels whose short names would be equal are told apart", () => {
  const names = new KernelNames();
  const given = ["fill(int*)", "fill(float*)", "fill(int*)"].map((name) => names.of(name));
  expect(given).toEqual(["fill", "fill (2)", "fill"]);
});
