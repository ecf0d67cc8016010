/** Dependency files for Make and Ninja. */
import { existsSync, readFileSync, statSync } from "node:fs";
import { format, parse } from "node:path";
import { parseDepfile } from "../../depfile.ts";
import { writeOutput } from "./scratch.ts";

export function withExtension(path: string, extension: string): string {
  return format({ ...parse(path), base: undefined, ext: extension });
}

/** The depfile that a compilation of `target` is asked to write on the side. */
export class Depfile {
  private constructor(
    private readonly userFlags: readonly string[],
    private readonly target: string,
    readonly kind: string,
  ) {}

  static askedFor(userFlags: readonly string[], target: string): Depfile | undefined {
    const kind = userFlags.map((flag) => /^(?:-Wp,)?(-MM?D)(,|$)/.exec(flag)?.[1]).findLast(Boolean);
    return kind === undefined ? undefined : new Depfile(userFlags, target, kind);
  }

  private get path(): string {
    const named = this.userFlags.map((flag, index) =>
      flag === "-MF" ? this.userFlags[index + 1] : /^(?:-MF|-Wp,-MM?D,)(.+)/s.exec(flag)?.[1],
    );
    return named.findLast(Boolean) ?? withExtension(this.target, ".d");
  }

  /** Clang would name the file and its rule after its output, which may be a scratch file. */
  get flags(): string[] {
    const namesRule = this.userFlags.some((flag) => /^-M[TQ]/.test(flag));
    return ["-MF", this.path, ...(namesRule ? [] : ["-MQ", this.target])];
  }

  /** Adds the headers that only other passes read, given their depfiles. */
  addFrom(depfiles: readonly string[]): void {
    if (!existsSync(this.path) || !statSync(this.path).isFile()) return;
    const text = readFileSync(this.path, "utf8");
    const known = new Set(parseDepfile(text));
    const read = new Set(depfiles.flatMap((path) => parseDepfile(readFileSync(path, "utf8"))));
    const added = [...read]
      .filter((path) => !known.has(path))
      .map((path) => path.replace(/[ #]/g, "\\$&").replace(/\$/g, "$$$$"));
    if (added.length === 0) return;
    const endOfRule = text.search(/(?<!\\)\n/);
    const emptyRules = this.userFlags.includes("-MP") ? added.map((path) => `${path}:\n`).join("") : "";
    writeOutput(this.path, `${text.slice(0, endOfRule)} ${added.join(" ")}${text.slice(endOfRule)}${emptyRules}`);
  }
}
