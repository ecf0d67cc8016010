import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { functions, rtcFunctions } from "../../src/api/functions/index.ts";
import { layoutOf, typeOf, type CType } from "../../src/api/layout.ts";
import { types } from "../../src/api/types/index.ts";
import { symbolsOf } from "../../src/generate/symbols.ts";
import { root, runOk, scratchFolder } from "../support/hip.ts";

const headers = ["hip_runtime_api.h", "hiprtc.h", "library_types.h", "hip_gl_interop.h", "hip_deprecated.h"];

async function compile(compiler: string, flags: string[], lines: string[]) {
  const source = join(scratchFolder(), "source");
  writeFileSync(source, [...headers.map((header) => `#include <hip/${header}>`), ...lines, ""].join("\n"));
  const warnings = ["-Wall", "-Wextra", "-pedantic", "-Werror"];
  await runOk(compiler, [
    ...flags,
    ...warnings,
    "-fsyntax-only",
    `-I${root}/include`,
    "-D__HIP_PLATFORM_AMD__",
    source,
  ]);
}

function offsetChecks(name: string, type: CType, path = "", base = 0): string[] {
  const fields = "fields" in type ? type.fields.filter(({ bits }) => !bits) : [];
  return fields.flatMap((field) => [
    `offsetof(${name}, ${path}${field.name}) == ${base + field.offset}`,
    ...offsetChecks(name, field.type, `${path}${field.name}.`, base + field.offset),
  ]);
}

test("the headers are C, and lay every type out as the table computes", async () => {
  const checks = [...types.keys()].flatMap((name) => {
    const type = typeOf(name);
    return [`sizeof(${name}) == ${type.size}`, `_Alignof(${name}) == ${type.align}`, ...offsetChecks(name, type)];
  });
  await compile(
    "clang-19",
    ["-x", "c", "-std=c11"],
    checks.map((check) => `_Static_assert(${check}, "");`),
  );
});

test.each([[[]], [["-DHIP_API_PER_THREAD_DEFAULT_STREAM"]]])(
  "g++ takes the overloads, with flags %j",
  async (flags) => {
    await compile(
      "g++",
      ["-x", "c++", "-std=c++11", ...flags],
      [
        "float table[4];",
        "void kernel(int);",
        "bool use(float* data, int* size) {",
        "  return hipMalloc(&data, 4) || hipHostMalloc(&data, 4) || hipMemcpyToSymbol(table, data, 16) ||",
        "      hipMemcpyAsync(data, data, 4, hipMemcpyDefault) ||",
        "      hipOccupancyMaxPotentialBlockSize(size, size, kernel) ||",
        "      hipOccupancyMaxPotentialBlockSizeVariableSMem(size, size, kernel, [](int threads) { return threads; });",
        "}",
      ],
    );
  },
);

test("structs have the sizes that ROCm 6.3 gives them", () => {
  const sizes = { hipDeviceProp_t: 1472, hipDeviceProp_tR0000: 792, hipGraphNodeParams: 256, hipMemcpy3DParms: 160 };
  expect(Object.fromEntries(Object.keys(sizes).map((name) => [name, layoutOf(name).size]))).toEqual(sizes);
});

test("the library exports each symbol of the table at its version", async () => {
  const { stdout } = await runOk("nm", ["-D", "--defined-only", join(root, "lib/libamdhip64.so.6")]);
  const exported = new Set(stdout.match(/\S+@@\S+/g));
  const symbols = [...functions, ...rtcFunctions].flatMap((entry) => Object.entries(symbolsOf(entry)));
  expect(symbols.map(([name, since]) => `${name}@@hip_${since}`).filter((symbol) => !exported.has(symbol))).toEqual([]);
  expect(exported).toContain("hipGetDevicePropertiesR0600@@hip_6.0");
});
