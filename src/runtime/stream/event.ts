import type { Context } from "../context.ts";
import type { Device } from "../device/device.ts";
import type { Blocking, Fence } from "../engine.ts";
import { HipError } from "../error.ts";
import type { Handle } from "../handles.ts";
import type { CapturedPoint } from "./capture-hooks.ts";
import type { Stream } from "./stream.ts";

/** An event names the fence of its latest record, so recording it again disturbs no earlier wait. */
export class HipEvent {
  /** Absent until the event is recorded. */
  fence: Fence | undefined = undefined;
  /** The stream of the latest record. */
  recordedOn: Stream | undefined = undefined;
  private recordedMark = 0;
  /** Set if the latest record was captured. */
  captured: CapturedPoint | undefined = undefined;
  isDestroyed = false;
  readonly handle: Handle;

  constructor(
    ctx: Context,
    readonly device: Device,
    readonly isTimed: boolean,
  ) {
    this.handle = ctx.handles.add(this);
  }

  /** Records the event on a stream that is not capturing. */
  record(ctx: Context, stream: Stream): void {
    if (this.isDestroyed) return;
    const fence = stream.mark(ctx, this.isTimed);
    if (this.fence) ctx.engine.releaseFence(this.fence);
    this.fence = fence;
    this.recordedOn = stream;
    this.recordedMark = stream.markCount;
    this.captured = undefined;
  }

  /** Makes a stream that is not capturing wait for the latest record. */
  holdUp(ctx: Context, stream: Stream): void {
    if (!this.fence || this.recordedOn === stream) return;
    stream.waitFor(ctx, this.fence);
    stream.followed = this.recordedOn;
    stream.followedMark = this.recordedMark;
  }

  isReached(ctx: Context): boolean {
    return !this.fence || ctx.engine.isReached(this.fence);
  }

  wait(ctx: Context): Blocking | undefined {
    return this.fence && ctx.engine.waitFor(this.fence);
  }

  destroy(ctx: Context): Blocking | void {
    ctx.handles.delete(this.handle);
    if (this.fence) ctx.engine.releaseFence(this.fence);
    this.fence = this.recordedOn = this.captured = undefined;
    this.isDestroyed = true;
  }
}

export function eventOf(ctx: Context, handle: Handle): HipEvent {
  if (handle === 0) throw new HipError("hipErrorInvalidHandle", "the event is null");
  return ctx.handles.get(HipEvent, handle, "event", "hipErrorContextIsDestroyed");
}
