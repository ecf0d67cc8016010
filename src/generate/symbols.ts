import type { ApiFunction } from "../api/schema.ts";

export const banner = "// Generated from the API table in src/api. Do not edit.\n";

/** The names under which a function is exported, each with its symbol version. */
export function symbolsOf({ name, symbol, since, perThread, aliases }: ApiFunction): Record<string, string> {
  return { [symbol ?? name]: since, ...(perThread ? { [`${name}_spt`]: perThread } : {}), ...aliases };
}
