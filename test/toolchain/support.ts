import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root, runOk, type RunOptions } from "../support/hip.ts";

/** The contents of a page's code blocks in one language. */
export function codeBlocks(page: string, language: string): string[] {
  const text = readFileSync(join(root, page), "utf8");
  return [...text.matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, "gm"))].map((match) => match[1]);
}

/** Runs shell commands, and fails at the first that does. */
export function shell(script: string, options: RunOptions) {
  return runOk("sh", ["-ec", script], { timeoutMs: 280_000, ...options });
}
