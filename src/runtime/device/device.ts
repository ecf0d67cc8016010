import type { Context, Runtime } from "../context.ts";
import type { Blocking, DeviceIndex } from "../engine.ts";
import { StreamOrder } from "../stream/stream-order.ts";
import { Stream } from "../stream/stream.ts";
import type { DeviceProperties } from "./properties.ts";

export type DeviceHook = (ctx: Context) => Blocking | void;

export class Device {
  /** The streams that the program made, and those of its threads. */
  readonly streams = new Set<Stream>();
  readonly order: StreamOrder;
  readonly nullStream: Stream;
  /** Run after the program has waited for the device, or for one of its streams or events. They slow every wait. */
  readonly waitHooks = new Set<DeviceHook>();
  /** Run by `hipDeviceReset`, latest first, once the device is idle. */
  readonly resetHooks: DeviceHook[] = [];
  /** For state.ts. */
  readonly slots: unknown[] = [];
  private internal: Stream | undefined = undefined;

  constructor(
    private readonly runtime: Runtime,
    /** The program's number for the device. */
    readonly id: number,
    readonly index: DeviceIndex,
    readonly properties: DeviceProperties,
  ) {
    this.order = new StreamOrder(runtime.engine, this);
    this.nullStream = new Stream(runtime, this, { role: "null" });
  }

  /** For the runtime's own copies and fills. No capture or other stream holds it up. */
  get internalStream(): Stream {
    return (this.internal ??= new Stream(this.runtime, this, { role: "internal" }));
  }

  /** Waits for the work that every stream has now. */
  drain(): Blocking {
    const sole = this.order.soleActive;
    return sole ? this.runtime.engine.drain(sole.queue) : this.order.drainAll();
  }

  /** Waits, and then runs the `waitHooks`. */
  afterWait(ctx: Context, wait: Blocking): Blocking {
    return this.waitHooks.size === 0 ? wait : this.runWaitHooks(ctx, wait);
  }

  private *runWaitHooks(ctx: Context, wait: Blocking): Blocking {
    yield* wait;
    yield* runHooks(ctx, [...this.waitHooks]);
  }
}

export function* runHooks(ctx: Context, hooks: readonly DeviceHook[]): Blocking {
  for (const hook of hooks) {
    const work = hook(ctx);
    if (work) yield* work;
  }
}
