import type { Command } from "../commands.ts";
import type { Context, Runtime } from "../context.ts";
import type { Device } from "../device/device.ts";
import type { Blocking, Engine, Fence, Queue } from "../engine.ts";
import { hex, HipError, ignoringErrors } from "../error.ts";
import type { Handle } from "../handles.ts";
import { loadAhead } from "../module/load-ahead.ts";
import type { StreamCapture } from "./capture-hooks.ts";

export interface StreamOptions {
  /** An internal stream serves the runtime's own work, and is ordered with no other. */
  readonly role: "null" | "created" | "perThread" | "internal";
  readonly isNonBlocking?: boolean;
  readonly priority?: number;
  /** Empty for every compute unit. */
  readonly cuMask?: readonly number[];
}

/**
 * A queue, with HIP's implicit ordering: the null stream and the blocking streams of its device
 * each wait for the other's earlier work. Fences for that are made only when there is such work.
 */
export class Stream {
  /** 0 for the null stream. */
  readonly handle: Handle;
  readonly queue: Queue;
  readonly role: StreamOptions["role"];
  readonly isNull: boolean;
  /** Whether it is ordered with the null stream, which itself is not. */
  readonly isBlocking: boolean;
  readonly priority: number;
  readonly cuMask: readonly number[];
  capture: StreamCapture | undefined = undefined;
  isDestroyed = false;
  /** True while the stream is in all of its device's sets, so that more work needs no bookkeeping. */
  isListed = false;
  /** The device's `nullEpoch` when this stream last waited for the null stream. */
  seenNullEpoch = 0;
  /** Counts the fences of `mark`, which numbers points in the stream's work. */
  markCount = 0;
  /** The stream whose event this one last waited for, and that event's place in it. Pools reuse memory by these. */
  followed: Stream | undefined = undefined;
  followedMark = 0;
  /** Run when the stream is destroyed, after its work has finished. */
  readonly destroyHooks: ((ctx: Context) => void)[] = [];
  private readonly engine: Engine;

  constructor(
    runtime: Runtime,
    readonly device: Device,
    options: StreamOptions,
  ) {
    this.engine = runtime.engine;
    this.role = options.role;
    this.isNull = options.role === "null";
    this.isBlocking = !this.isNull && options.role !== "internal" && !options.isNonBlocking;
    this.priority = options.priority ?? 0;
    this.cuMask = options.cuMask ?? [];
    const number = this.isNull || options.role === "internal" ? 0 : ++runtime.streamsMade;
    this.queue = runtime.engine.createQueue(device.index, number, this.priority, this.cuMask);
    this.handle = this.isNull ? 0 : runtime.handles.add(this);
    if (options.role === "created" || options.role === "perThread") device.streams.add(this);
  }

  /** Queues a command. A capturing stream adds it to its graph instead. */
  submit(ctx: Context, command: Command): void {
    if (this.capture) return this.capture.add(ctx, this, command);
    this.beginWork(ctx);
    this.engine.enqueue(this.queue, command);
  }

  /** Queues commands that may wait for the host. */
  *submitHolding(ctx: Context, ...commands: Command[]): Blocking {
    yield* loadAhead(ctx, this.device);
    for (const command of commands) this.submit(ctx, command);
  }

  /** Comes before anything is enqueued on `queue`. */
  beginWork(ctx: Context): void {
    if (this.isDestroyed) {
      throw new HipError("hipErrorContextIsDestroyed", `stream ${hex(this.handle)} was destroyed during the call`);
    }
    if (ctx.isInCallback) throw new HipError("hipErrorNotSupported", "a callback cannot give work to a stream");
    if (this.isNull) ctx.runtime.captures?.checkNullStream(ctx, this.device);
    if (!this.isListed) this.device.order.admit(this);
  }

  /** Gives a fence that follows the work so far, for the caller to release. The stream must not be capturing. */
  mark(ctx: Context, timed = false): Fence {
    this.beginWork(ctx);
    this.markCount++;
    const fence = this.engine.createFence(this.device.index, timed);
    this.engine.enqueue(this.queue, { kind: "record", fence });
    return fence;
  }

  /** Makes later work wait for a fence. The stream must not be capturing. */
  waitFor(ctx: Context, fence: Fence): void {
    this.beginWork(ctx);
    this.engine.enqueue(this.queue, { kind: "wait", fence });
  }

  /** Waits for the work in this stream's own queue. */
  *drain(): Blocking {
    if (!this.isDestroyed) yield* this.engine.drain(this.queue);
  }

  /** The handle dies at once. As on AMD's runtime, the call then waits for the stream's work. */
  *destroy(ctx: Context): Blocking {
    if (this.isDestroyed) return;
    this.capture?.leave(ctx, this);
    this.isDestroyed = true;
    this.followed = undefined;
    ctx.handles.delete(this.handle);
    this.device.streams.delete(this);
    try {
      if (!this.engine.isIdle(this.queue)) yield* this.engine.drain(this.queue);
    } catch (error) {
      if (!(error instanceof HipError)) throw error;
      // A kernel's fault stays with the device, for the next wait to report through this queue.
      yield* ignoringErrors(this.engine.openQueue(this.device.nullStream.queue));
    }
    this.device.order.forget(this);
    for (const hook of this.destroyHooks.splice(0)) hook(ctx);
    this.engine.releaseQueue(this.queue);
  }
}
