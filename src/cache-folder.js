// Plain JavaScript, since the launcher needs it before anything is built.
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import process from "node:process";

/** Where rosehip keeps what it can make again. The root may be read-only, so this lies outside it. */
export function cacheFolder() {
  const { ROSEHIP_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(ROSEHIP_CACHE || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "rosehip"));
}
