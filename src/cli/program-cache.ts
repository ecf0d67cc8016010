// Builds one source file into an executable, once. An entry's files only ever appear whole, and the executable is
// named after the contents that it was built from, so concurrent or killed builds cannot corrupt the cache.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { statSync, writeFileSync } from "node:fs";
import { basename, extname, join, resolve } from "node:path";
import { parseDepfile } from "../depfile.ts";
import { cacheFolder, root } from "../root.ts";
import { runAttached } from "./child.ts";
import { Failure, QuietExit } from "./failure.ts";
import { fingerprint, toolchainFingerprint } from "./fingerprint.ts";

const staleAfterMs = 60 * 60 * 1000;

function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

/** Recent files stay, since another process may be building one or about to run it. */
function removeStale(entry: string): void {
  for (const path of readdirSync(entry).map((name) => join(entry, name))) {
    const modified = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - modified > staleAfterMs) rmSync(path, { recursive: true, force: true });
  }
}

/** Returns the executable's path. The compiler's diagnostics go to this terminal. */
export async function buildProgram(source: string, flags: string[] = []): Promise<string> {
  if (!isFile(source)) throw new Failure(`${source} is not a file`);
  const settings = [process.cwd(), source, flags, process.env.CPATH, process.env.CPLUS_INCLUDE_PATH];
  const entry = join(cacheFolder(), "programs-1", fingerprint(settings));
  const inputList = join(entry, "inputs.json");
  const toolchain = toolchainFingerprint();
  // A file's name has at most 255 bytes.
  const name = basename(source, extname(source)).slice(0, 50);
  const executableFor = (inputs: string[]) => join(entry, `${name}-${fingerprint([toolchain, inputs], inputs)}`);

  if (existsSync(inputList)) {
    const inputs: string[] = JSON.parse(readFileSync(inputList, "utf8"));
    const executable = inputs.every(isFile) && executableFor(inputs);
    if (executable && existsSync(executable)) return executable;
  }

  mkdirSync(entry, { recursive: true });
  removeStale(entry);
  const scratch = mkdtempSync(join(entry, "building-"));
  try {
    const [output, depfile] = [join(scratch, "program"), join(scratch, "program.d")];
    const started = Date.now();
    const args = [source.startsWith("-") ? resolve(source) : source, ...flags, "-MD", "-MF", depfile, "-o", output];
    const status = await runAttached(process.execPath, [join(root, "bin/hipcc"), ...args], { stdio: ["ignore", 2, 2] });
    if (status !== 0) throw new QuietExit(status);

    // A flag may name an object or a library, which the dependency file leaves out.
    const inputs = [source, ...parseDepfile(readFileSync(depfile, "utf8")), ...flags.filter(isFile)];
    const editedMeanwhile = inputs.some((file) => !isFile(file) || Math.floor(statSync(file).ctimeMs) > started);
    // With several sources, the dependency file has the headers of only one.
    const hasOtherSources = flags.some((flag) => /\.(hip|cu|c|cc|cpp|cxx)$|^@/.test(flag));
    const executable = editedMeanwhile || hasOtherSources ? `${scratch}-once` : executableFor(inputs);
    renameSync(output, executable);
    writeFileSync(depfile, JSON.stringify(inputs));
    renameSync(depfile, inputList);
    return executable;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
