import { statSync } from "node:fs";
import type { Command } from "commander";
import { runAttached } from "../child.ts";
import { Failure } from "../failure.ts";
import { orFailure } from "../or-failure.ts";

async function trace(program: string, args: string[], { output }: { output: string }): Promise<void> {
  const { Recording } = await import("../../trace/index.ts");
  const cannotWrite = `cannot write ${output}`;
  // A long run must not end in a mistake that could have been seen at its start.
  const recording = await orFailure(cannotWrite, () => {
    if (statSync(output, { throwIfNoEntry: false })?.isFile() === false) throw new Error("it is no regular file");
    return new Recording(output);
  });
  try {
    const env = { ...process.env, ROSEHIP_TRACE: recording.folder };
    process.exitCode = await orFailure(`cannot run ${program}`, () => runAttached(program, args, { env }));
    const summary = await orFailure(cannotWrite, () => recording.save());
    if (!summary) throw new Failure(`${program} did not use rosehip's library, so there is no trace`);
    process.stderr.write(`\n${summary}\nOpen ${output} at https://ui.perfetto.dev\n`);
  } finally {
    recording.discard();
  }
}

export default function (program: Command): void {
  program
    .command("trace")
    .summary("record what a HIP program does, for Perfetto")
    .description(
      "Runs a command, writes a trace of the HIP calls and the device work of all its processes, " +
        "and prints the time that each kernel took. The status is the command's.",
    )
    .usage("[-o FILE] -- COMMAND [ARGS...]")
    .argument("<command>", "the program to run")
    .argument("[args...]", "its arguments")
    .option("-o, --output <file>", "where to write the trace", "rosehip.pftrace")
    .passThroughOptions()
    .action(trace);
}
