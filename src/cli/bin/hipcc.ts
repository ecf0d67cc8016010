import { runDriver } from "../../compiler/driver/index.ts";

process.exitCode = await runDriver(process.argv.slice(2), "hipcc");
