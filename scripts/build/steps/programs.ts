import { basename } from "node:path";
import { bundleForNode } from "../bundle.ts";
import { filesUnder, textFile, type Step } from "../tasks.ts";

/** Lists the files of src/cli/commands/, so that adding a subcommand is adding a file. */
function listCommands(): Promise<string> {
  const files = filesUnder("src/cli/commands", /\.ts$/).map((file) => basename(file));
  const text = [
    ...files.map((file, index) => `import command${index} from "../commands/${file}";`),
    `export const commands = [${files.map((_, index) => `command${index}`).join(", ")}];\n`,
  ].join("\n");
  return textFile("src/cli/generated/commands.ts", text);
}

/** Bundles each program of src/cli/bin/, for its launcher in bin/. */
export default {
  after: ["generate"],
  async run() {
    await listCommands();
    const entries = filesUnder("src/cli/bin", /\.ts$/);
    await Promise.all(entries.map((entry) => bundleForNode(`lib/rosehip/${basename(entry, ".ts")}.mjs`, entry)));
  },
} satisfies Step;
