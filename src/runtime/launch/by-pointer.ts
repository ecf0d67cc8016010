/** The protocol of older compilers: configure a launch, set each argument, and then name the kernel. */
import type { Address } from "../caller-memory.ts";
import type { Context } from "../context.ts";
import type { Blocking } from "../engine.ts";
import { HipError, invalidValue, requirePointer } from "../error.ts";
import type { Handle } from "../handles.ts";
import { perThread } from "../state.ts";
import { launch, readShape, type Shape } from "./launch-functions.ts";
import { runtimeErrors } from "./prepare.ts";

declare module "../engine.ts" {
  interface Host {
    /** Takes what the thread last gave to `hipConfigureCall` or `__hipPushCallConfiguration`. */
    popConfiguration(): [...Shape, sharedBytes: number, stream: Handle] | undefined;
  }
}

const mostArgumentBytes = 4096;
const argumentBuffer = perThread(() => new Uint8Array(mostArgumentBytes));

export function hipSetupArgument(ctx: Context, argument: Address, size: number, offset: number): void {
  requirePointer(argument, "arg");
  if (offset + size > mostArgumentBytes) throw invalidValue(`the arguments exceed ${mostArgumentBytes} bytes`);
  argumentBuffer(ctx).set(ctx.memory.readBytes(argument, size), offset);
}

export function hipLaunchByPtr(ctx: Context, func: Address): Blocking {
  const configuration = ctx.host.popConfiguration();
  if (!configuration) throw new HipError("hipErrorMissingConfiguration", "hipConfigureCall must come first");
  const [sharedBytes, stream] = configuration.slice(6);
  const request = { func, ...readShape(configuration), sharedBytes, params: 0, packed: argumentBuffer(ctx) };
  return launch(ctx, stream, request, runtimeErrors);
}
