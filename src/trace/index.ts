import { closeSync, mkdtempSync, openSync, readdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { PerfettoWriter } from "./perfetto.ts";
import { Summary } from "./summary.ts";
import { addLog } from "./timeline.ts";

/** A folder for the logs of a command's processes. It lies beside the output, so the trace can be moved into place. */
export class Recording {
  readonly folder: string;

  constructor(private readonly output: string) {
    this.folder = mkdtempSync(join(dirname(resolve(output)), ".rosehip-trace-"));
  }

  /** Writes the trace. Gives nothing if no process used HIP or roctx. */
  save(): Summary | undefined {
    const logs = readdirSync(this.folder);
    if (logs.length === 0) return undefined;
    const summary = new Summary();
    const partial = join(this.folder, "trace.partial");
    const file = openSync(partial, "w");
    try {
      const writer = new PerfettoWriter(file);
      for (const log of logs) addLog(join(this.folder, log), writer, summary);
      writer.flush();
    } finally {
      closeSync(file);
    }
    renameSync(partial, this.output);
    return summary;
  }

  discard(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }
}
