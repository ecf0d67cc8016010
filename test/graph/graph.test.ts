import { describe } from "vitest";
import { testCases } from "../support/hip.ts";

describe("graphs", () => {
  testCases("test/graph/graphs.hip", { only: /^(?!two_devices)/ });
  testCases("test/graph/graphs.hip", { only: /^two_devices/, env: { ROSEHIP_DEVICES: "cpu:2" } });
});

describe("stream capture", () => testCases("test/graph/capture.hip"));
