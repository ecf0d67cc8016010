/** Tells `rosehip check` where stream-ordered memory begins and ends. See native/check/bind_check.cpp. */
import type { Address } from "../caller-memory.ts";
import type { Context } from "../context.ts";
import type { Blocking, Fence } from "../engine.ts";
import type { Stream } from "../stream/stream.ts";

/** Each fence must have been recorded since the lock was last taken. */
interface Checker {
  isOn(): boolean;
  allocatesAt(fence: Fence, address: Address): void;
  freesAt(fence: Fence, address: Address): void;
}

declare module "../engine.ts" {
  interface Engine {
    readonly check?: Checker;
  }
}

export function checkerOf({ engine, runtime }: Context): Checker | undefined {
  return runtime.engineKind === "cpu" && engine.check?.isOn() ? engine.check : undefined;
}

/** The block is always a new one, since reuse would hide a use after free. */
export function* allocateForChecker(ctx: Context, newBlock: Blocking<Address>, stream: Stream): Blocking<Address> {
  const address = yield* newBlock;
  const fence = stream.mark(ctx);
  checkerOf(ctx)!.allocatesAt(fence, address);
  ctx.engine.releaseFence(fence);
  return address;
}
