import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { Profile } from "../../src/profile/profile.ts";
import { printing, project } from "../compiler/project.ts";
import { buildHip, root, rosehip, run, scratchFolder } from "../support/hip.ts";

const known = "test/profile/known.hip";
const sourceLines = readFileSync(join(root, known), "utf8").split("\n");

const build = (model: string) =>
  buildHip(known, { flags: ["--rosehip-profile", "--rosehip-late", "--rosehip-verify", `--offload-arch=${model}`] });

async function profile(args: string[], env = {}, cwd = scratchFolder()) {
  const result = await run(rosehip, ["profile", ...args], { cwd, env });
  const read = (name: string) => (existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), "utf8") : undefined);
  const json = JSON.parse(read("rosehip-profile.json") ?? "null") as Profile;
  const at = (kernel: string, comment: string) =>
    json.kernels
      .find(({ name }) => name.includes(kernel))!
      .lines.find(({ line }) => sourceLines[line - 1].endsWith(`// ${comment}`))!;
  return { ...result, json, at, html: read("rosehip-profile.html") };
}

const global = (action: string, transactions: number, fewestTransactions = transactions, more = {}) => ({
  action,
  transactions,
  fewestTransactions,
  ...more,
});
const shared = (action: string, cycles: number, bankConflicts = 0) => ({ action, cycles, bankConflicts });

describe.for([
  { model: "gfx1100", waveSize: 32, lineBytes: 128 },
  { model: "gfx90a", waveSize: 64, lineBytes: 64 },
])("$model", ({ model, waveSize, lineBytes }) => {
  test("the counts are those that its rules give, in either tier", async () => {
    const program = await build(model);
    const { status, at, json } = await profile(["--", program], { ROSEHIP_TIER: "scalar" });
    expect(status).toBe(0);
    expect(json.kernels[0]).toMatchObject({ model, waveSize, cacheLineBytes: lineBytes, banks: 32 });

    // A wave of 64 writes two neighbouring floats to each of its 32 lines.
    const matrix = (64 * 64 * 4) / lineBytes;
    const scattered = global("write", (64 * 64 * 32) / waveSize, matrix, { stride: 256 });
    expect(at("naive", "naive").global).toMatchObject([global("read", matrix), scattered]);
    expect(at("tiled<0>", "fill")).toMatchObject({ global: [global("read", matrix)], shared: [shared("write", 128)] });
    expect(at("tiled<0>", "drain").shared).toMatchObject([shared("read", 128 * 32, 128 * 31)]);
    expect(at("tiled<1>", "drain")).toMatchObject({ global: [global("write", matrix)], shared: [shared("read", 128)] });

    const [waves, floats] = [64 / waveSize, (64 * 4) / lineBytes];
    const expected = {
      shifted: { global: [global("read", floats + waves, floats, { fromMisalignment: waves })] },
      uniform: { global: [global("read", waves)] },
      field: { global: [global("read", 3 * floats, floats, { stride: 12 })] },
      struct: { global: [global("read", 3 * floats, 3 * floats, { bytes: 12, accesses: waves })] },
      pair: { global: [global("read", 2 * floats, 2 * floats, { bytes: 8 })] },
      wide: { global: [global("read", 4 * floats)], shared: [shared("write", 8)] },
      broadcast: { shared: [shared("read", 2)] },
      spread: { shared: [shared("read", 16, 8)] },
      atomic: { shared: [shared("atomic", 16, 14)] },
      quarter: { waves, activeLanes: 16 },
      loop: { waves: 7 * waves, activeLanes: 8 * 28 },
    };
    for (const [name, counts] of Object.entries(expected)) expect(at("patterns", name), name).toMatchObject(counts);
    expect(at("flat", "anywhere")).toMatchObject({ global: [global("read", floats)], shared: [shared("read", 4, 2)] });
    expect(at("ragged", "markup")).toMatchObject({ waves: 3, activeLanes: 48 });

    const inVectors = await profile(["--", program], { ROSEHIP_TIER: "vector" });
    expect(inVectors.json).toEqual(json);
  });
});

test("the worst lines get a remedy, source stays text in the page, and a crash loses nothing", async () => {
  const { status, stderr, html } = await profile(["--", await build("gfx1100"), "abort"]);
  expect(status).toBe(134);
  expect(stderr).toMatch(/memory: more.*\n.*known.hip:8: in naive, writes take 4,096 .* 128 .*\n.*\nfix: .*256 bytes/);
  expect(stderr).toMatch(/conflicts\n.*known.hip:17: in tiled<0>, .*3,968 .*\n.*\nfix: .*Pad each row/);
  expect(stderr).toMatch(/in ragged, 50% of lanes .*\n.*\nfix: .*multiple of 32 threads/);
  expect(html).toContain("&#60;/td&#62;&#60;script&#62;alert(1)&#60;/script&#62; &#38; &#60;!--");
  expect(html).not.toMatch(/<script|<!--|src=|href="[^#]/);
});

test("a source file and its hiprtc kernels are built for it, whatever the flags and the line ends", async () => {
  const source = `\uFEFF#include <hip/hip_runtime.h>
    #include <hip/hiprtc.h>
    __global__ void own(int* out) { out[32 * threadIdx.x] = 1; }
    int main() {
      hiprtcProgram program;
      hiprtcCreateProgram(&program, "extern \\"C\\" __global__ void made(int* out) { *out = 2; }", "made.hip", 0, 0, 0);
      hiprtcCompileProgram(program, 0, nullptr);
      static char code[1 << 20];
      hiprtcGetCode(program, code);
      hipModule_t module;
      hipFunction_t made;
      void *out, *arguments[] = {&out};
      if (hipMalloc(&out, 4096) || hipModuleLoadData(&module, code)) return 1;
      if (hipModuleGetFunction(&made, module, "made")) return 1;
      own<<<1, 32>>>((int*)out);
      return hipModuleLaunchKernel(made, 1, 1, 1, 8, 1, 1, 0, nullptr, arguments, nullptr);
    }`;
  const p = project({ "a <b>.hip": source.replaceAll("\n", "\r\n") });
  const { status, json, html } = await profile(["a <b>.hip", "-O0", "-lhiprtc"], {}, p.cwd);
  expect(status).toBe(0);
  expect(json.kernels).toMatchObject([
    { name: "made", lines: [{ line: 1, activeLanes: 8 }] },
    { lines: [{ file: join(p.cwd, "a <b>.hip"), line: 3, global: [global("write", 32, 1)] }] },
  ]);
  expect(html).toContain("= 1; }</td>");
  expect(html).not.toContain("<b>");
});

test("what cannot be profiled gets one line, and no file", async () => {
  const p = project({ "a.hip": printing("1") });
  await p.hipcc("a.hip");
  const failures = [
    [["--", "./a.out"], "no kernel was built with hipcc --rosehip-profile"],
    [["--", "true"], "no kernel ran"],
    [["--html", "absent/page", "--", "true"], "cannot write absent/page"],
    [["a.hip", "--check"], "--check and --rosehip-profile need a build each"],
  ] as const;
  for (const [args, message] of failures) {
    const { status, stderr } = await profile([...args], {}, p.cwd);
    expect([status, stderr.trim().split("\n")]).toEqual([1, [expect.stringContaining(message)]]);
  }
  expect(p.list()).toEqual(["a.hip", "a.out"]);
});

test("only the user's own kernels are named as unprofiled", async () => {
  const p = project({
    "a.hip": `#include <hip/hip_runtime.h>
      #include <hiprand/hiprand.h>
      __global__ void twice(float* x) { x[threadIdx.x] *= 2; }
      int main() {
        float* x;
        hiprandGenerator_t generator;
        if (hipMalloc(&x, 4096) || hiprandCreateGenerator(&generator, HIPRAND_RNG_PSEUDO_PHILOX4_32_10)) return 1;
        if (hiprandGenerateUniform(generator, x, 1024)) return 1;
        twice<<<1, 64>>>(x);
        return hipDeviceSynchronize();
      }`,
  });
  const { status, json } = await profile(["a.hip", "-lhiprand"], {}, p.cwd);
  expect([status, json.kernels.length, json.unprofiled]).toEqual([0, 1, []]);
});
