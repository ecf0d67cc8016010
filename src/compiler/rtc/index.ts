/** Answers libhiprtc's requests, from the disk cache where it can. */
import { readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../root.ts";
import { requireTool, tools } from "../../tools.ts";
import { Scratch } from "../driver/scratch.ts";
import { describeFailure } from "../errors.ts";
import { answerCache, settingsOf } from "./answer-cache.ts";
import { compileProgram, type Outcome } from "./compile.ts";
import { encodeMessage, Message } from "./message.ts";

/** The files whose change could change any answer. */
function toolchainFiles(): string[] {
  const ours = ["hiprtc.mjs", "device.bc"].map((name) => join(root, "lib/rosehip", name));
  return [...ours, ...[tools.clang, tools.llvm, tools.ocml].map((tool) => realpathSync(requireTool(tool)))];
}

async function work(request: Message): Promise<{ answer: Buffer; inputs: Outcome["inputs"] }> {
  const step = request.all("source").length > 0 ? compileProgram : (await import("./link.ts")).linkProgram;
  const { fields, inputs } = await step(request, new Scratch());
  return { answer: encodeMessage([...fields, ["done", "yes"]]), inputs };
}

async function answerFromCache(request: Message): Promise<Buffer> {
  // These may print as they work, which a stored answer would not.
  if (request.texts("option").some((option) => /^(--?print-|--rosehip-dump)/.test(option)))
    return (await work(request)).answer;
  let made: Buffer | undefined;
  const entry = await answerCache().get(settingsOf(request), async (path) => {
    const { answer, inputs } = await work(request);
    made = answer;
    writeFileSync(path, answer);
    return [...toolchainFiles(), ...inputs];
  });
  return made ?? (entry ? readFileSync(entry) : (await work(request)).answer);
}

export async function answerRequest(request: Buffer): Promise<Buffer> {
  try {
    return await answerFromCache(new Message(request));
  } catch (error) {
    const log = describeFailure(error, "hiprtc");
    if (log === undefined) throw error;
    return encodeMessage([["log", log]]);
  }
}
