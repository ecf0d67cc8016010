/** Earlier answers on disk. This loads neither LLVM nor the driver, so a Node program can look before it spawns. */
import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { root } from "../../root.ts";
import { Cache } from "../driver/cache.ts";
import { Message } from "./message.ts";

const maxCacheBytes = 256 << 20;

export function answerCache(): Cache {
  return new Cache("rtc-1", maxCacheBytes);
}

/** Vector code is built for this machine, and a home folder may be shared. The first core speaks for all. */
function cpuFeatures(): string | undefined {
  const start = Buffer.alloc(4096);
  const file = openSync("/proc/cpuinfo", "r");
  readSync(file, start);
  closeSync(file);
  return /^flags.*/m.exec(start.toString())?.[0];
}

/** `rosehip check` sets the variable, and sees only into kernels that are built for it. */
export function checkFlags(): string[] {
  return process.env.ROSEHIP_CHECK ? ["--check"] : [];
}

/** All that decides an answer, apart from the files that it reads. */
export function settingsOf(request: Message): unknown {
  const { CPATH, CPLUS_INCLUDE_PATH, ROSEHIP_WAVE, HCC_AMDGPU_TARGET } = process.env;
  const environment = [root, cpuFeatures(), CPATH, CPLUS_INCLUDE_PATH, ROSEHIP_WAVE, HCC_AMDGPU_TARGET];
  const namesPaths = request.texts("option").some((option) => /^(-I|-i|--include|@)/.test(option));
  return [request.bytes.toString("latin1"), environment, checkFlags(), namesPaths && process.cwd()];
}

export function findCachedAnswer(request: Buffer): Buffer | undefined {
  const entry = answerCache().find(settingsOf(new Message(request)));
  return entry === undefined ? undefined : readFileSync(entry);
}
