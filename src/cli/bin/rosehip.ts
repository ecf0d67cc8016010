import { Command } from "commander";
import manifest from "../../../package.json";
import { MissingToolError } from "../../tools.ts";
import { Failure, QuietExit } from "../failure.ts";
import { commands } from "../generated/commands.ts";

const program = new Command("rosehip").description(manifest.description).version(manifest.version);
program.enablePositionalOptions();
for (const addCommand of commands) addCommand(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof QuietExit) process.exit(error.status);
  const isSystemError = error instanceof Error && "syscall" in error;
  if (!(error instanceof Failure || error instanceof MissingToolError || isSystemError)) throw error;
  console.error(`rosehip: ${error.message}`);
  process.exit(1);
}
