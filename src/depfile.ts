/** The prerequisites of the first rule in a Make dependency file, as `clang -MD` writes one. */
export function parseDepfile(text: string): string[] {
  const [rule] = text.replaceAll("\\\n", " ").split("\n");
  const words = rule.match(/(?:\\[ #]|[^ ])+/g) ?? [];
  const lastTarget = words.findIndex((word) => word.endsWith(":"));
  return words.slice(lastTarget + 1).map((word) => word.replace(/\\([ #])/g, "$1").replaceAll("$$", "$"));
}
