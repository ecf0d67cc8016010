/** Starts the engine on first use, and follows threads as they come and go. */
import type { Context } from "./context.ts";
import { Device, runHooks } from "./device/device.ts";
import { deviceProperties, uuidText, type Architecture, type DeviceDescription } from "./device/properties.ts";
import type { Blocking, DeviceIndex } from "./engine.ts";
import { HipError } from "./error.ts";
import { programArchitectures } from "./module/registration.ts";
import { chosenDevices, chosenWaveSize, visibleDevices } from "./settings.ts";
import { perRuntime } from "./state.ts";
import { Turns } from "./turns.ts";

const startState = perRuntime(() => ({ turns: new Turns(), failure: undefined as HipError | undefined }));

const defaultArchitectures: readonly Architecture[] = [
  { arch: "gfx1030", waveSize: 32 },
  { arch: "gfx90a", waveSize: 64 },
];

/** The architecture that the devices report: the first that the program was built for, if it can run. */
function* chooseArchitecture(ctx: Context, waveSize: number | undefined): Blocking<Architecture> {
  const candidates = [...(yield* programArchitectures(ctx)), ...defaultArchitectures];
  return candidates.find((candidate) => candidate.waveSize === waveSize) ?? candidates[0];
}

/** Gives the number of the engine's devices. */
function* startEngine(ctx: Context, waveSize: number | undefined): Blocking<number> {
  const { kind, cpuCount } = chosenDevices(ctx.host);
  if (kind === "cuda" && waveSize === 64) {
    throw new HipError("hipErrorNoDevice", "ROSEHIP_WAVE is 64, which runs only on the CPU");
  }
  if (kind === "cuda" || (kind === undefined && (yield* suitsGpu(ctx, waveSize)))) {
    try {
      const count = yield* ctx.engine.start("cuda", 0);
      ctx.runtime.engineKind = "cuda";
      return count;
    } catch (error) {
      if (kind === "cuda" || !(error instanceof HipError)) throw error;
    }
  }
  return yield* ctx.engine.start("cpu", cpuCount);
}

/** A program that is built for wave 64 alone, or without PTX, gets the CPU by default. */
function* suitsGpu(ctx: Context, waveSize: number | undefined): Blocking<boolean> {
  const built = yield* programArchitectures(ctx);
  return waveSize !== 64 && (built.length === 0 || built.some(({ ptx }) => ptx));
}

function* findDevices(ctx: Context): Blocking<Device[]> {
  const waveSize = chosenWaveSize(ctx.host);
  const count = yield* startEngine(ctx, waveSize);
  const architecture = yield* chooseArchitecture(ctx, ctx.runtime.engineKind === "cuda" ? 32 : waveSize);
  const descriptions: DeviceDescription[] = [];
  for (let index = 0; index < count; index++) {
    descriptions.push(JSON.parse(yield* ctx.engine.describeDevice(index as DeviceIndex)));
  }
  const properties = descriptions.map((description, index) => deviceProperties(description, index, architecture));
  const visible = visibleDevices(ctx.host, count, (index) => uuidText(properties[index]));
  if (visible.length === 0) throw new HipError("hipErrorNoDevice", "HIP_VISIBLE_DEVICES names no device");
  return visible.map((index, id) => new Device(ctx.runtime, id, index as DeviceIndex, properties[index]));
}

function* startOnce(ctx: Context): Blocking {
  const state = startState(ctx);
  if (ctx.runtime.devices.length > 0 || state.failure) return;
  try {
    ctx.runtime.devices.push(...(yield* findDevices(ctx)));
  } catch (error) {
    if (!(error instanceof HipError)) throw error;
    // Many programs print only the code, which would not tell the user what to change.
    ctx.host.report(`rosehip: ${error.message}`);
    state.failure = error;
  }
}

/** Comes before a thread's first use of a device. */
export function* attachThread(ctx: Context): Blocking {
  const state = startState(ctx);
  if (ctx.runtime.devices.length === 0) yield* state.turns.take(ctx.host, startOnce(ctx));
  if (state.failure) throw state.failure;
  ctx.device ??= ctx.runtime.devices[0];
}

export function* detachThread(ctx: Context): Blocking {
  yield* runHooks(ctx, ctx.exitHooks.splice(0));
  for (const stream of ctx.ownStreams.splice(0)) {
    if (stream) yield* stream.destroy(ctx);
  }
  ctx.slots.length = 0;
}
