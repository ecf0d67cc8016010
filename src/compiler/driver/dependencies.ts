/** Dependency files for Make and Ninja. */
import { format, parse } from "node:path";

export function withExtension(path: string, extension: string): string {
  return format({ ...parse(path), base: undefined, ext: extension });
}

/** Clang names a depfile and its rule after its output. When that is a scratch file, these name them after `target`. */
export function dependencyFlags(flags: readonly string[], target: string): string[] {
  const has = (pattern: RegExp): boolean => flags.some((flag) => pattern.test(flag));
  if (!has(/^(-Wp,)?-MM?D(,|$)/)) return [];
  return [
    ...(has(/^-MF|^-Wp,-MM?D,/) ? [] : ["-MF", withExtension(target, ".d")]),
    ...(has(/^-M[TQ]/) ? [] : ["-MQ", target]),
  ];
}
