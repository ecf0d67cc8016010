/** Builds one HIP source. */
import { readFileSync } from "node:fs";
import { fatBinaryObject } from "./data-object.ts";
import { dependencyFlags } from "./dependencies.ts";
import { buildCodeObject, emitDeviceBitcode, type DeviceBitcode } from "./device-code.ts";
import { mergeDiagnostics } from "./diagnostics.ts";
import { CompileError } from "../errors.ts";
import { fatBinaryPrefix, hostPassFlags, UnitId } from "./front-end.ts";
import type { Invocation, Source } from "./invocation.ts";
import { relocatableObject } from "./relocatable.ts";
import type { Scratch } from "./scratch.ts";
import { findClang, runTool } from "./tools.ts";

const signsOfDeviceCode = /__global__|__device__|__constant__|<<<|hipLaunchKernel/;

export class HipSource {
  private readonly id: UnitId;
  private readonly diagnostics: string[] = [];
  private readonly abandon = new AbortController();

  constructor(
    private readonly source: Source,
    private readonly invocation: Invocation,
    private readonly scratch: Scratch,
  ) {
    this.id = new UnitId(source, invocation);
  }

  /** The warnings and remarks so far. */
  get said(): string {
    return mergeDiagnostics(this.diagnostics);
  }

  /** Gives objects that hold the source's host and device code between them. `target` names it in a depfile. */
  async toObjects(target: string): Promise<string[]> {
    const hostObject = this.scratch.path(`${this.source.path}.o`);
    const dependencies = dependencyFlags(this.invocation.hostFlags, target);
    const host = this.runHostPass([...dependencies, "-c", "-o", hostObject]);

    // The guess only decides whether the device pass starts early: the host object has the last word.
    const { relocatable } = this.invocation;
    if (!relocatable && !signsOfDeviceCode.test(readFileSync(this.source.path, "latin1"))) {
      await host;
      if (!readFileSync(hostObject).includes(fatBinaryPrefix + this.id.suffix)) return [hostObject];
    }
    const device = relocatable ? this.toRelocatableObject() : this.toFatBinaryObject();
    return [hostObject, (await this.both(device, host))[0]];
  }

  /** Lets clang write `output` itself, with the finished code object inside. `step` is `-c` or `-S`. */
  async toOutputOfClang(step: string, output: string): Promise<void> {
    const embedding =
      this.invocation.side === "host"
        ? []
        : ["-Xclang", "-fcuda-include-gpubinary", "-Xclang", this.scratch.write("fatbin", await this.toCodeObject())];
    await this.runHostPass([...embedding, step, "-o", output]);
  }

  async toCodeObject(): Promise<Buffer> {
    const { device } = this.invocation;
    try {
      const built = await buildCodeObject(await this.toBitcode(), device, this.scratch);
      this.diagnostics.push(built.diagnostics);
      return built.codeObject;
    } catch (error) {
      // Line tables slow every build down, so they are made only once there is an error to place.
      if (error instanceof CompileError && !error.location && !device.debugInfo) {
        await buildCodeObject(await this.toBitcode(["-gline-tables-only", "-w"]), device, this.scratch);
      }
      throw error;
    }
  }

  async toBitcode(extraFlags: readonly string[] = []): Promise<DeviceBitcode[]> {
    const { architectures, deviceFlags, relocatable, device } = this.invocation;
    const input = [
      ...(device.check ? ["-gline-tables-only"] : []),
      // This has clang track lines for remarks, without putting debug information in the output.
      ...(device.remarks ? ["-Rpass=rosehip"] : []),
      ...deviceFlags,
      ...extraFlags,
      ...(relocatable ? ["-fgpu-rdc"] : []),
      ...this.id.flags,
      ...["-x", "hip", this.source.path],
    ];
    return Promise.all(
      architectures.map(async (architecture) => {
        const emitted = await emitDeviceBitcode(architecture, input, this.scratch, this.abandon.signal);
        this.diagnostics.push(emitted.diagnostics);
        return { architecture, modules: [emitted.bitcode] };
      }),
    );
  }

  async runHostPass(step: readonly string[]): Promise<void> {
    const { architectures, hostFlags, relocatable } = this.invocation;
    const args = [
      ...hostFlags,
      ...hostPassFlags(architectures[0]),
      ...(relocatable ? ["-fgpu-rdc"] : []),
      ...this.id.flags,
      ...step,
      ...["-x", "hip", this.source.path],
    ];
    this.diagnostics.unshift(await runTool(findClang(), args, { signal: this.abandon.signal }));
  }

  private async toFatBinaryObject(): Promise<string> {
    return fatBinaryObject(await this.toCodeObject(), [this.id.suffix], this.scratch);
  }

  private async toRelocatableObject(): Promise<string> {
    return relocatableObject(this.id.suffix, await this.toBitcode(), this.invocation.device, this.scratch);
  }

  /** Waits for both passes. The device pass's error comes first, whichever pass finds its own sooner. */
  private async both<T>(device: Promise<T>, host: Promise<void>): Promise<[T, void]> {
    device.catch(() => this.abandon.abort());
    await Promise.allSettled([device, host]);
    return [await device, await host];
  }
}
