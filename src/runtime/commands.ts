/** What a queue runs: native/engine/commands.h as plain objects. An engine trusts every field. */
import type { Address } from "./caller-memory.ts";
import type { Fence, NativeGraph, NativeKernel } from "./engine.ts";
import type { Handle } from "./handles.ts";

export interface Dim3 {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

export interface LaunchCommand {
  readonly kind: "launch";
  readonly kernel: NativeKernel;
  readonly grid: Dim3;
  readonly block: Dim3;
  readonly dynamicSharedBytes: number;
  readonly cooperative: boolean;
  readonly arguments: Uint8Array;
}

export const enum Place {
  pageable,
  pinned,
  device,
  managed,
  image,
}

/** Pitches are needed only where a copy has several rows or slices. */
export interface CopySide {
  /** The first byte, or the engine's image for `Place.image`. */
  readonly base: Address;
  readonly place: Place;
  readonly rowPitch?: number;
  readonly slicePitch?: number;
  /** For an image: x in bytes, then y and z. */
  readonly imageOrigin?: Dim3;
}

export interface CopyCommand {
  readonly kind: "copy";
  readonly to: CopySide;
  readonly from: CopySide;
  readonly rowBytes: number;
  readonly rows: number;
  readonly slices: number;
}

export interface FillCommand {
  readonly kind: "fill";
  readonly address: Address;
  readonly rowPitch: number;
  readonly slicePitch: number;
  readonly rowElements: number;
  readonly rows: number;
  readonly slices: number;
  readonly value: number;
  /** 1, 2 or 4. */
  readonly elementBytes: number;
}

export interface HostCallCommand {
  readonly kind: "hostCall";
  readonly function: Address;
  readonly data: bigint;
  /** Given for a stream callback, which is passed this handle and a status before its data. */
  readonly stream?: Handle;
}

export interface FenceCommand {
  readonly kind: "record" | "wait";
  readonly fence: Fence;
}

export const enum Comparison {
  atLeast,
  equal,
  anyBitSet,
  anyBitClear,
}

/** A write has no `mask` or `comparison`. */
export interface ValueCommand {
  readonly kind: "writeValue" | "waitValue";
  readonly address: Address;
  readonly value: bigint;
  /** 4 or 8. */
  readonly valueBytes: number;
  readonly mask?: bigint;
  readonly comparison?: Comparison;
}

export interface RunGraphCommand {
  readonly kind: "runGraph";
  readonly graph: NativeGraph;
}

export interface PrefetchCommand {
  readonly kind: "prefetch";
  readonly address: Address;
  readonly size: number;
  /** A `DeviceIndex`, or -1 for the host. */
  readonly device: number;
}

/** The commands that a graph's node may hold. */
export type NodeCommand = LaunchCommand | CopyCommand | FillCommand | HostCallCommand | ValueCommand;

export type Command = NodeCommand | FenceCommand | RunGraphCommand | PrefetchCommand;
