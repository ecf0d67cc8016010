import { basename } from "node:path";
import { runDriver } from "../../compiler/driver/index.ts";

// CMake wants a compiler that is clang, so links with such names lead here too.
const personality = basename(process.argv[1]).includes("clang") ? "clang" : "hipcc";
process.exitCode = await runDriver(process.argv.slice(2), personality);
