import { beforeAll } from "vitest";
import { buildHip, testCases } from "../support/hip.ts";

testCases("test/runtime/streams.hip");
for (const source of ["test/runtime/devices.hip", "test/runtime/launches.hip"]) {
  testCases(source, { only: /^(?!several_)/ });
  testCases(source, { only: /^several_/, env: { ROSEHIP_DEVICES: "cpu:2" } });
}

const env = { ROSEHIP_DEVICES: "cpu" };
beforeAll(async () => {
  Object.assign(env, {
    MODULE: await buildHip("test/runtime/module.hip", { flags: ["--genco"] }),
    LIBRARY: await buildHip("test/runtime/module.hip", { flags: ["-shared", "-fPIC"] }),
  });
});
testCases("test/runtime/modules.hip", { env });
testCases("test/runtime/lifecycle.hip", { env });
