import { testCases } from "../support/hip.ts";

const source = "test/texture/sampling.hip";

testCases(source, { flags: ["--rosehip-verify"] });
testCases(source, { flags: ["--rosehip-scalar", "--rosehip-no-ptx"], env: { ROSEHIP_DEVICES: "cpu" } });
