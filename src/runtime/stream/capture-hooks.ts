/** What streams and events ask of stream capture, which src/runtime/graph/ implements. */
import type { Address } from "../caller-memory.ts";
import type { Command } from "../commands.ts";
import type { Context } from "../context.ts";
import type { Device } from "../device/device.ts";
import type { Blocking } from "../engine.ts";
import type { hipMemPoolProps } from "../generated/structs.ts";
import type { HipEvent } from "./event.ts";
import type { Stream } from "./stream.ts";

/** Set on a stream for as long as it captures, even once the capture is invalid. */
export interface StreamCapture {
  /** Takes a command in place of the stream's queue. */
  add(ctx: Context, stream: Stream, command: Command): void;
  /** `hipMallocAsync` and `hipFreeAsync`, which become memory nodes. */
  allocate(ctx: Context, stream: Stream, size: number, poolProps: hipMemPoolProps): Blocking<Address>;
  free(ctx: Context, stream: Stream, address: Address): void;
  /** The stream records an event. */
  mark(ctx: Context, stream: Stream): CapturedPoint;
  /** The stream waits for an event that is in no capture. */
  waitOutside(ctx: Context, stream: Stream, event: HipEvent, flags: number): void;
  /** The stream is being destroyed. */
  leave(ctx: Context, stream: Stream): void;
  /** Invalidates the capture, and throws hipErrorStreamCaptureUnsupported. */
  refuse(ctx: Context, reason: string): never;
}

/** Where an event was recorded in a capture. */
export interface CapturedPoint {
  /** False once the capture has ended. */
  readonly isLive: boolean;
  /** A stream waits for the event, while it is live. */
  join(ctx: Context, stream: Stream): void;
  /** Invalidates the capture, and throws hipErrorCapturedEvent. */
  refuse(ctx: Context, reason: string): never;
}

/** What a capture in progress forbids to other calls. Each check may invalidate captures and throw. */
export interface CaptureRules {
  /** Before a call such as `hipMalloc`, which only the relaxed mode allows. */
  checkUnsafeCall(ctx: Context): void;
  /** Before a call that waits for a whole device, such as `hipDeviceSynchronize`. */
  checkDeviceWait(ctx: Context): void;
  /** Before a synchronous copy or fill. */
  checkImplicitWait(ctx: Context): void;
  /** Before work goes to a device's null stream. */
  checkNullStream(ctx: Context, device: Device): void;
}
