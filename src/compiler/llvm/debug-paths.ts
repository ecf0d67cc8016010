import { resolve } from "node:path";

/** Clang moves what a path shares with the working folder into `directory`. A relative path stays as it was typed. */
export function pathOfDebugFile(directory: string, file: string): string {
  return directory === "" || directory === process.cwd() ? file : resolve(directory, file);
}
