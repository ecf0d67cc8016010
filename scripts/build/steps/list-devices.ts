import { compileNative } from "../native.ts";
import { command, cxx, type Step } from "../tasks.ts";

/** Builds the program behind `rosehip info`, which then needs no compiler. */
export default {
  after: ["library"],
  async run() {
    const library = "lib/libamdhip64.so.6";
    const inputs = [await compileNative("src/cli/probes/list_devices.cpp"), library];
    await command("lib/rosehip/list-devices", inputs, [cxx, "-fuse-ld=lld", "-Wl,-rpath,$ORIGIN/..", ...inputs]);
  },
} satisfies Step;
