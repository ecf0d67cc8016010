import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

export interface RunOptions {
  /** Added to this process's environment, where ROSEHIP_DEVICES defaults to "cpu". `undefined` removes a variable. */
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  input?: string;
  timeoutMs?: number;
}

export interface RunResult {
  status: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
}

/** Runs a program to its end, whatever its status. One that outlasts the timeout is killed, and that is an error. */
export function run(program: string, args: string[] = [], options: RunOptions = {}): Promise<RunResult> {
  const { env, cwd, input, timeoutMs = 120_000 } = options;
  const child = spawn(program, args, { cwd, env: { ROSEHIP_DEVICES: "cpu", ...process.env, ...env } });
  const output = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
  // A program may end without reading its input.
  child.stdin.on("error", () => {}).end(input);

  return new Promise<RunResult>((resolve, reject) => {
    const timer = setTimeout(() => {
      child.kill("SIGKILL");
      reject(new Error(`${program} ${args.join(" ")} ran past ${timeoutMs} ms\n${output.stdout}${output.stderr}`));
    }, timeoutMs);
    child.on("error", reject).on("close", (status, signal) => {
      clearTimeout(timer);
      resolve({ status, signal, ...output });
    });
  });
}

/** Like `run`, but any status other than 0 is an error that shows the program's output. */
export async function runOk(program: string, args: string[] = [], options: RunOptions = {}): Promise<RunResult> {
  const result = await run(program, args, options);
  if (result.status === 0) return result;
  const ending = result.signal ?? `status ${result.status}`;
  throw new Error(`${program} ${args.join(" ")} ended with ${ending}\n${result.stdout}${result.stderr}`);
}

/** An empty folder that is removed when the running test ends. */
export function scratchFolder(prefix = "rosehip-test-"): string {
  const folder = mkdtempSync(join(tmpdir(), prefix));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
