/** The host and device passes read the same text, so most of what one says the other repeats. */

// eslint-disable-next-line no-control-regex
const colours = /\u001b\[[\d;]*m/g;
const opensDiagnostic = /(^|: )(warning|error|fatal error|remark): /;
const includeTrail = /^In file included from /;
const summary = /^\d+ (warning|error)s?( and \d+ errors?)? generated when compiling for /;

/** Splits clang's output into diagnostics, each with its include trail, source lines and notes. */
function splitDiagnostics(text: string): string[] {
  const diagnostics: string[] = [];
  let trail = "";
  for (const line of text.match(/.*\n|.+/g) ?? []) {
    const plain = line.replace(colours, "");
    if (summary.test(plain)) continue;
    if (includeTrail.test(plain)) {
      trail += line;
      continue;
    }
    if (diagnostics.length === 0 || (opensDiagnostic.test(plain) && !/^ *\d* \|/.test(plain))) diagnostics.push("");
    diagnostics[diagnostics.length - 1] += trail + line;
    trail = "";
  }
  return diagnostics;
}

/** Joins what several passes said about one source, with each diagnostic once. */
export function mergeDiagnostics(outputs: readonly string[]): string {
  return [...new Set(outputs.flatMap(splitDiagnostics))].join("");
}
