/** The scalars and results that a call takes from the host's memory, or leaves there. */
import { Place } from "../../runtime/commands.ts";
import { classOfScalar, hipMemcpyWithStream, perThread, returnMemory, takeMemory } from "../common/core.ts";
import type { Address, Blocking, Context, Stream } from "../common/core.ts";
import { LibraryError } from "../common/errors.ts";
import { constant, strided } from "../common/operands.ts";
import type { ElementType } from "./elements.ts";
import type { Known, Problem } from "./problem.ts";
import { checkArrays, requireGiven } from "./rules.ts";
import { constantView, scalarView, View } from "./views.ts";

const classes = ["zero", "one", "other"] as const;
const words = new BigUint64Array(2);
const wordBytes = new Uint8Array(words.buffer);
/** `hipMemcpyDefault`. */
const byAddress = 4;

/** Pinned memory that devices and the host both reach. A call waits for the work that uses it. */
class Staging {
  address: Address = 0;
  private bytes = 0;

  holds(bytes: number): boolean {
    return bytes <= this.bytes;
  }

  *reserve(ctx: Context, bytes: number): Blocking<Address> {
    if (this.holds(bytes)) return this.address;
    yield* this.release(ctx);
    const size = Math.max(2 * bytes, 4096);
    this.address = yield* takeMemory(ctx, ctx.device.index, Place.pinned, size);
    this.bytes = size;
    return this.address;
  }

  *release(ctx: Context): Blocking {
    const { address, bytes } = this;
    this.address = this.bytes = 0;
    if (address) yield* returnMemory(ctx, ctx.device.index, Place.pinned, address, bytes);
  }
}

export const stagingOf = perThread((ctx) => {
  const staging = new Staging();
  ctx.exitHooks.push(() => staging.release(ctx));
  return staging;
});

export function copyOnHost({ memory }: Context, to: Address, from: Address, bytes: number): void {
  memory.writeBytes(to, memory.readBytes(from, bytes));
}

export function requireWaitable(ctx: Context, stream: Stream): void {
  stream.capture?.refuse(ctx, "a call that gives its result to the host cannot be captured");
}

/** Only after the memory has been read, which refuses an address that cannot be. */
function classOf(at: Address, { bytes, one }: ElementType): Known {
  return classes[classOfScalar(at, bytes, one)];
}

export function readScalars(ctx: Context, problem: Problem): void {
  const { routine, sizes, views, family } = problem;
  routine.parameters.forEach(({ name, role }, argument) => {
    if (role !== "scalar") return;
    const { type } = views[name];
    if (name === "alpha" && family.level === 3 && sizes.k === 0) return void (views.alpha = constantView(0));
    requireGiven(problem, name);
    if (problem.isDeviceMode) return;
    words.fill(0n);
    wordBytes.set(ctx.memory.readBytes(sizes[name], type.bytes));
    problem.known[name] = classOf(sizes[name], type);
    // cuBLAS would read the output for a beta of -0.
    const isZeroBeta = name === "beta" && problem.known.beta === "zero";
    const value = isZeroBeta ? constant(0) : constant(words[0], words[1], { argument, bytes: type.bytes });
    views[name] = scalarView(value, type);
    problem.hostScalars.push({ argument, bytes: type.bytes, one: type.one });
  });
}

/** An array may be null if its scalar is 0. To tell that of a scalar on the device takes a wait. */
export function* fetchScalars(ctx: Context, stream: Stream, problem: Problem): Blocking {
  const staging = yield* stagingOf(ctx).reserve(ctx, wordBytes.length);
  for (const name of ["alpha", "beta"]) {
    const view = problem.views[name];
    if (!view?.pointer.origin) continue;
    yield* hipMemcpyWithStream(ctx, staging, problem.sizes[name], view.type.bytes, byAddress, stream.handle) ?? [];
    problem.known[name] = classOf(staging, view.type);
  }
}

/** Puts the two columns of rotm's matrix in the place of its parameters. False if it is the identity. */
export function readRotation({ memory }: Context, problem: Problem): boolean {
  const { views, sizes, type } = problem;
  const read = (at: number) =>
    type.bytes === 4 ? memory.readF32(sizes.param + 4 * at) : memory.readF64(sizes.param + 8 * at);
  const flag = read(0);
  if (flag === -2) return false;
  if (sizes.batchCount !== undefined) {
    checkArrays(problem);
    throw new LibraryError("notSupported", "as in rocBLAS, a batch of rotations needs the device's pointer mode");
  }
  views.firstColumn = constantView(flag === 0 ? 1 : read(1), flag > 0 ? -1 : read(2));
  views.secondColumn = constantView(flag > 0 ? 1 : read(3), flag === 0 ? 1 : read(4));
  delete views.param;
  return true;
}

/** For rotg and rotmg: moves all their arrays to the staging memory, and gives what moves the results back. */
export function* stageArrays(ctx: Context, { routine, views, batch }: Problem): Blocking<() => void> {
  const arrays = routine.parameters.filter(({ role }) => role === "array");
  const slotBytes = 48;
  const staging = yield* stagingOf(ctx).reserve(ctx, slotBytes * arrays.length * batch);
  const results: [to: Address, from: Address, bytes: number][] = [];
  arrays.forEach(({ name, isWritten }, at) => {
    const { pointer, type, shape, extent } = views[name];
    const [base, start] = [Number(pointer.value), staging + at * batch * slotBytes];
    for (let repeat = 0; repeat < batch; repeat++) {
      const own = pointer.isListed ? ctx.memory.readU64(base + 8 * repeat) : base + repeat * Number(pointer.stride);
      copyOnHost(ctx, start + repeat * slotBytes, own, extent.rowBytes);
      if (isWritten) results.push([own, start + repeat * slotBytes, extent.rowBytes]);
    }
    views[name] = new View(strided(start, slotBytes), type, shape, 1);
  });
  return () => results.forEach((copy) => copyOnHost(ctx, ...copy));
}
