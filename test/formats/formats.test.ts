import { join } from "node:path";
import { root, testCases } from "../support/hip.ts";

testCases("test/formats/load.hip", { cwd: join(root, "test/formats"), env: { ROSEHIP_DEVICES: "cpu" } });
