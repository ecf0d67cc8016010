import koffi from "koffi";
import { requireArray, type DeviceArray } from "./array.ts";
import { writerFor } from "./codec.ts";
import type { Compiled } from "./compile.ts";
import { check, HipError, requireInteger } from "./error.ts";
import * as hip from "./calls.ts";
import { Claim, Resource } from "./lifetime.ts";
import { outPointer } from "./outputs.ts";
import type { Site } from "./site.ts";
import { support } from "./support.ts";
import type { Timeline } from "./timeline.ts";
import type { Input, ParamType, Ptr } from "./types.ts";

export type Argument<Param> = Param extends Ptr<infer Element> ? DeviceArray<Element> | null : Input<Param>;
export type Arguments<Params extends readonly ParamType[]> = { -readonly [At in keyof Params]: Argument<Params[At]> };

/** Sizes along x, y and z. Those left out are 1. */
export type Dimensions = number | readonly [x: number, y?: number, z?: number];

export interface LaunchConfig {
  /** In blocks. */
  readonly grid: Dimensions;
  /** In threads. */
  readonly block: Dimensions;
  /** The size of `extern __shared__` memory. */
  readonly sharedBytes?: number;
  /** All blocks run at once, so that the grid can synchronise. */
  readonly cooperative?: boolean;
}

const maxUnsigned = 2 ** 32 - 1;
const pointerBytes = 8;

function along(sizes: Dimensions, axis: number, name: string): number {
  if (Array.isArray(sizes)) return requireInteger(sizes[axis] ?? 1, name, 1, maxUnsigned);
  return axis === 0 ? requireInteger(sizes as number, name, 1, maxUnsigned) : 1;
}

type ArgumentWriter = (value: unknown, timeline: Timeline) => void;

function argumentWriter(param: ParamType, name: string, view: DataView, at: number): ArgumentWriter {
  if (param.kind !== "pointer") {
    const write = writerFor(param, name);
    return (value) => write(view, at, value);
  }
  return (value, timeline) => {
    if (value === null) return view.setBigUint64(at, 0n, true);
    const array = requireArray(value, name, param.element);
    const { site, claim } = array.allocation;
    if (site !== timeline.site && array.memory === "device" && !timeline.site.peers.has(site)) {
      throw new HipError(
        "hipErrorPeerAccessNotEnabled",
        `${name} is on device ${site.id}: call enablePeerAccess first`,
      );
    }
    timeline.use(claim);
    view.setBigUint64(at, array.address, true);
  };
}

/** A compiled kernel on one device. */
export class Kernel<Params extends readonly ParamType[] = readonly ParamType[]> extends Resource {
  /** What the compiler warned of. */
  readonly warnings: string;
  readonly #site: Site;
  readonly #function: bigint;
  readonly #writers: ArgumentWriter[];
  /** The address of a pointer to each argument. The writers keep that memory alive. */
  readonly #pointers: bigint;

  /** @internal */
  constructor(
    site: Site,
    readonly name: string,
    readonly params: Params,
    { code, symbol, warnings }: Compiled,
  ) {
    const module = site.run(() => outPointer((out) => hip.hipModuleLoadData(out, code)));
    super(
      Claim.own("hipModuleUnload", module, { destroy: () => support().destroyInBackground("hipModuleUnload", module) }),
    );
    this.warnings = warnings;
    this.#site = site;
    this.#function = site.run(() => outPointer((out) => hip.hipModuleGetFunction(out, module, symbol)));

    const sizes = params.map((param) => (param.kind === "pointer" ? pointerBytes : param.size));
    let end = params.length * pointerBytes;
    const offsets = sizes.map((size) => (end += size) - size);
    const view = new DataView(new ArrayBuffer(end + 1));
    this.#pointers = koffi.address(view.buffer);
    offsets.forEach((offset, index) => view.setBigUint64(index * pointerBytes, this.#pointers + BigInt(offset), true));
    this.#writers = params.map((param, index) =>
      argumentWriter(param, `argument ${index} of ${name}`, view, offsets[index]),
    );
  }

  /** The `hipFunction_t`, for `rosehip/hip`. */
  get handle(): bigint {
    return this.claim && this.#function;
  }

  /** @internal */
  enqueue(timeline: Timeline, { grid, block, sharedBytes = 0, cooperative }: LaunchConfig, args: unknown[]): void {
    const writers = this.#writers;
    timeline.use(this.claim);
    if (timeline.site !== this.#site) {
      throw new HipError("hipErrorInvalidDevice", `${this.name} is on device ${this.#site.id}, and the stream is not`);
    }
    if (args.length !== writers.length)
      throw new TypeError(`${this.name} takes ${writers.length} arguments, not ${args.length}`);
    for (let index = 0; index < writers.length; index++) writers[index](args[index], timeline);
    const launch = cooperative ? hip.hipModuleLaunchCooperativeKernel : launchPlainly;
    check(
      launch(
        this.#function,
        along(grid, 0, "grid"),
        along(grid, 1, "grid"),
        along(grid, 2, "grid"),
        along(block, 0, "block"),
        along(block, 1, "block"),
        along(block, 2, "block"),
        requireInteger(sharedBytes, "sharedBytes", 0, maxUnsigned),
        timeline.handle,
        this.#pointers,
      ),
    );
  }
}

const launchPlainly: typeof hip.hipModuleLaunchCooperativeKernel = (...args) =>
  hip.hipModuleLaunchKernel(...args, null);
