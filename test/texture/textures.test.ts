import { testCases } from "../support/hip.ts";

const source = "test/texture/textures.hip";

testCases(source, { only: /^(?!cpu_)/ });
testCases(source, { only: /^cpu_/, env: { ROSEHIP_DEVICES: "cpu" } });
testCases(source, { flags: ["--rosehip-scalar", "--rosehip-no-ptx"], env: { ROSEHIP_DEVICES: "cpu" } });
