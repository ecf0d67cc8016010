import { expect, test } from "vitest";
import { buildHip, run, testCases } from "../support/hip.ts";

const source = "test/engine/faults.hip";
const flags = ["--rosehip-no-ptx"];
const env = { ROSEHIP_DEVICES: "cpu" };

testCases(source, { flags, env, only: /^(?!host_fault)/ });

test.for([
  ["bad_address", "kernel storeAt(int*) accessed the invalid address 0x1"],
  ["trap", "kernel trapAfterBarrier() trapped"],
  ["stack_overflow", "kernel overflowOnFiber(int*) overflowed its stack"],
  ["assertion", "kernel assertThat(bool) failed an assertion"],
])("the log of %s names the kernel", async ([name, line]) => {
  const { stderr } = await run(await buildHip(source, { flags }), [name], { env: { ...env, ROSEHIP_LOG: "1" } });
  expect(stderr).toContain(line);
});

test("a fault in host code still ends the program", async () => {
  const { signal } = await run(await buildHip(source, { flags }), ["host_fault"], { env });
  expect(signal).toBe("SIGSEGV");
});
