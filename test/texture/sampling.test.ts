import { testCases } from "../support/hip.ts";

for (const mode of ["--rosehip-verify", "--rosehip-scalar"]) {
  testCases("test/texture/sampling.hip", { flags: [mode, "--rosehip-no-ptx"], env: { ROSEHIP_DEVICES: "cpu" } });
}
