import { basename } from "node:path";
import { bundleForNode } from "../bundle.ts";
import { filesUnder, type Step } from "../tasks.ts";

/** Bundles each program of src/cli/bin/, for its launcher in bin/. */
export default {
  after: ["generate"],
  run() {
    const entries = filesUnder("src/cli/bin", /\.ts$/);
    return Promise.all(entries.map((entry) => bundleForNode(`lib/rosehip/${basename(entry, ".ts")}.mjs`, entry)));
  },
} satisfies Step;
