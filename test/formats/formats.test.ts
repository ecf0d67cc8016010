import { testCases } from "../support/hip.ts";

testCases("test/formats/load.hip", { files: { VERSION_1: { source: "test/formats/version-1.co" } } });
