/** The compiler driver: runs the steps that a command line asks for. */
import { readFileSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { parseArguments } from "./arguments.ts";
import { dependencyFlags, withExtension } from "./dependencies.ts";
import { CompileError, describeFailure } from "../errors.ts";
import { namesHostOutput } from "./flag-kinds.ts";
import { devicePassFlags, platformFlags } from "./front-end.ts";
import { help } from "./help.ts";
import { HipSource } from "./hip-source.ts";
import type { Invocation, Personality, Source } from "./invocation.ts";
import { archive, link, mergeObjects } from "./link.ts";
import { Scratch, writeOutput } from "./scratch.ts";
import { findClang, runTool } from "./tools.ts";

const hipVersion = "6.3.42134-0";

async function runClang(args: readonly string[]): Promise<void> {
  process.stderr.write(await runTool(findClang(), args));
}

class Driver {
  private readonly scratch = new Scratch();

  constructor(private readonly invocation: Invocation) {}

  async run(): Promise<void> {
    const { action, sources, linkLine, output } = this.invocation;
    const joins = action === "link" || action === "archive";
    if ((joins ? linkLine : sources).length === 0) throw new CompileError("no input files");
    if (!joins && output !== undefined && sources.length > 1) {
      throw new CompileError("cannot specify -o when generating multiple output files");
    }
    for (const source of sources) this.checkSource(source);
    if (joins) return (action === "link" ? link : archive)(await this.buildLinkLine(), this.invocation, this.scratch);
    for (const source of sources) await this.runStep(this.readable(source));
  }

  private checkSource({ path }: Source): void {
    if (path === "-") return;
    const status = statSync(path, { throwIfNoEntry: false });
    if (!status) throw new CompileError(`no such file or directory: '${path}'`);
    if (status.isDirectory()) throw new CompileError(`'${path}' is a directory`);
    const { output } = this.invocation;
    if (status.isFile() && output !== undefined && resolve(output) === resolve(path)) {
      throw new CompileError(`input file '${path}' is the same as the output file`);
    }
  }

  /** A source is read several times, which a pipe does not allow. */
  private readable(source: Source): Source {
    if (source.path !== "-" && statSync(source.path).isFile()) return source;
    return { ...source, path: this.scratch.write("stdin", readFileSync(source.path === "-" ? 0 : source.path)) };
  }

  private async buildLinkLine(): Promise<string[]> {
    const line: string[] = [];
    for (const item of this.invocation.linkLine) {
      line.push(...(typeof item === "string" ? [item] : await this.buildForLink(this.readable(item))));
    }
    return line;
  }

  private async buildForLink(source: Source): Promise<string[]> {
    const target = this.invocation.output ?? withExtension(basename(source.path), ".o");
    if (source.language === "hip") return this.withHip(source, (hip) => hip.toObjects(target));
    const object = this.scratch.path(`${source.path}.o`);
    await this.runPlain(source, [...dependencyFlags(this.invocation.hostFlags, target), "-c", "-o", object]);
    return [object];
  }

  /** Runs an action that stops short of linking. */
  private async runStep(source: Source): Promise<void> {
    const { action, side, output } = this.invocation;
    const isHip = source.language === "hip";
    if (action === "preprocess" || action === "check-syntax") {
      const step = action === "check-syntax" ? ["-fsyntax-only"] : ["-E", "-o", output ?? "-"];
      return isHip ? this.readHip(source, step) : this.runPlain(source, step);
    }
    const defaultOutput = (extension: string): string => output ?? withExtension(basename(source.path), extension);
    if (isHip && side === "device") return this.writeDeviceOutput(source, defaultOutput(".co"));

    const [step, target] = action === "assemble" ? ["-S", defaultOutput(".s")] : ["-c", defaultOutput(".o")];
    return isHip ? this.writeHipOutput(source, step, target) : this.runPlain(source, [step, "-o", target]);
  }

  private async readHip(source: Source, step: readonly string[]): Promise<void> {
    const { action, side, architectures, deviceFlags } = this.invocation;
    if (side === "device") {
      return runClang([...devicePassFlags(architectures[0]), ...deviceFlags, ...step, "-x", "hip", source.path]);
    }
    await this.withHip(source, async (hip) => {
      if (action === "check-syntax" && side === "both") await hip.toBitcode();
      await hip.runHostPass(step);
    });
  }

  private async writeDeviceOutput(source: Source, target: string): Promise<void> {
    const { relocatable, hostFlags } = this.invocation;
    await this.withHip(source, async (hip) => {
      const wantsBitcode = relocatable || hostFlags.includes("-emit-llvm");
      const contents = wantsBitcode ? (await hip.toBitcode())[0].modules[0] : await hip.toCodeObject();
      const dependencies = dependencyFlags(hostFlags, target);
      if (hostFlags.some((flag) => /^-MM?D$/.test(flag))) await hip.runHostPass([...dependencies, "-fsyntax-only"]);
      writeOutput(target, contents);
    });
  }

  private async writeHipOutput(source: Source, step: string, target: string): Promise<void> {
    const { side, hostFlags, relocatable } = this.invocation;
    const needsName = !relocatable && hostFlags.some((flag) => namesHostOutput.test(flag.split("=")[0]));
    await this.withHip(source, async (hip) => {
      if (step === "-S" || side === "host" || needsName) await hip.toOutputOfClang(step, target);
      else await mergeObjects(await hip.toObjects(target), target, this.scratch);
    });
  }

  private async withHip<T>(source: Source, build: (hip: HipSource) => Promise<T>): Promise<T> {
    const hip = new HipSource(source, this.invocation, this.scratch);
    const result = await build(hip);
    process.stderr.write(hip.said);
    return result;
  }

  /** Builds a source that is not HIP. */
  private runPlain(source: Source, step: readonly string[]): Promise<void> {
    const isCxx = source.language.startsWith("c++");
    // One command line may name both C and C++ sources.
    const flags = this.invocation.hostFlags.filter((flag) => isCxx || !/^--?std=(c|gnu)\+\+/.test(flag));
    return runClang([...flags, ...platformFlags(), ...step, "-x", source.language, source.path]);
  }
}

async function perform(invocation: Invocation, personality: Personality): Promise<void> {
  switch (invocation.action) {
    case "help":
      process.stdout.write(help);
      return;
    case "version":
      if (personality === "hipcc") process.stdout.write(`HIP version: ${hipVersion}\n`);
      return runClang(["--version"]);
    case "query":
      return runClang(["--driver-mode=g++", "-Qunused-arguments", ...invocation.linkFlags]);
    default:
      return new Driver(invocation).run();
  }
}

/** Runs a command line, and gives its exit status. */
export async function runDriver(args: readonly string[], personality: Personality): Promise<number> {
  try {
    await perform(parseArguments(args, personality), personality);
    return 0;
  } catch (error) {
    const message = describeFailure(error, "hipcc");
    if (message === undefined) throw error;
    process.stderr.write(message);
    return 1;
  }
}
