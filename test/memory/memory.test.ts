import { testCases } from "../support/hip.ts";

const sources = ["allocation", "copies", "pools", "sharing"].map((name) => `test/memory/${name}.hip`);

testCases(sources, { only: /^(?!cpu_)/ });
testCases(sources, { only: /^cpu_/, env: { ROSEHIP_DEVICES: "cpu:2", ROSEHIP_CPU_MEMORY_MB: "64" } });
