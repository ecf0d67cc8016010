import { spawn, type SpawnOptions } from "node:child_process";
import { constants } from "node:os";
import { basename } from "node:path";
import { isatty } from "node:tty";

const forwarded = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs a program on this terminal, and returns its status as a shell would: 128 plus the signal, if one ended it. */
export async function runAttached(program: string, args: string[], options: SpawnOptions = {}): Promise<number> {
  const child = spawn(program, args, { stdio: "inherit", ...options });
  // A terminal sends its interrupt to the child as well.
  const forward = (signal: NodeJS.Signals) => (signal === "SIGINT" && isatty(2)) || child.kill(signal);
  for (const signal of forwarded) process.on(signal, forward);
  try {
    return await new Promise((resolve, reject) => {
      child.on("error", reject);
      child.on("close", (status, signal) => {
        const isNews = signal && signal !== "SIGINT" && signal !== "SIGPIPE";
        if (isNews) console.error(`rosehip: ${basename(program)} was ended by ${signal}`);
        resolve(signal ? 128 + constants.signals[signal] : status!);
      });
    });
  } finally {
    for (const signal of forwarded) process.off(signal, forward);
  }
}
