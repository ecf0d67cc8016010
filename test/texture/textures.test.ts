import { testCases } from "../support/hip.ts";

const source = "test/texture/textures.hip";

testCases(source);
testCases(source, { flags: ["--rosehip-scalar", "--rosehip-no-ptx"], env: { ROSEHIP_DEVICES: "cpu" } });
