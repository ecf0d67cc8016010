import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

function packageFolderOf(path: string): string {
  const folder = dirname(path);
  if (folder === path) throw new Error("rosehip's files are incomplete: its package.json is missing");
  return existsSync(join(folder, "package.json")) ? folder : packageFolderOf(folder);
}

/** The ROCm-shaped folder that holds bin/, include/ and lib/, whether this runs from source or from a bundle. */
export const root = packageFolderOf(fileURLToPath(import.meta.url));

/** Where rosehip keeps what it can make again. The root may be read-only, so this lies outside it. */
export function cacheFolder(): string {
  const { ROSEHIP_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(ROSEHIP_CACHE || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "rosehip"));
}
