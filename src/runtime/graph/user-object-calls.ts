/** As on AMD's runtime, using an object that is gone, or releasing more than is held, succeeds and does nothing. */
import { hipGraphUserObjectMove, hipUserObjectNoDestructorSync } from "../../api/generated/constants.ts";
import type { Address } from "../caller-memory.ts";
import type { Context } from "../context.ts";
import type { Blocking } from "../engine.ts";
import { invalidValue, requirePointer } from "../error.ts";
import type { Handle } from "../handles.ts";
import { graphOf } from "./graph.ts";
import { runDestructors, UserObject } from "./user-object.ts";

const maxCount = 2 ** 31 - 1;

function requireCount(count: number): void {
  if (count === 0 || count > maxCount) throw invalidValue(`a count of references is 1 to ${maxCount}, not ${count}`);
}

function findObject(ctx: Context, handle: Handle, count: number): UserObject | undefined {
  requirePointer(handle, "the user object");
  requireCount(count);
  return ctx.handles.find(UserObject, handle);
}

export function hipUserObjectCreate(
  ctx: Context,
  objectOut: Address,
  userData: bigint,
  destructor: Address,
  count: number,
  flags: number,
): void {
  requirePointer(objectOut, "object_out");
  requirePointer(destructor, "destroy");
  requireCount(count);
  if (flags !== hipUserObjectNoDestructorSync) throw invalidValue("flags must be hipUserObjectNoDestructorSync");
  const object = new UserObject(ctx, destructor, userData);
  object.references = count;
  ctx.memory.writeU64(objectOut, object.handle);
}

export function hipUserObjectRetain(ctx: Context, handle: Handle, count: number): void {
  const object = findObject(ctx, handle, count);
  if (object) object.references += count;
}

export function* hipUserObjectRelease(ctx: Context, handle: Handle, count: number): Blocking {
  const object = findObject(ctx, handle, count);
  if (!object || count > object.references) return;
  object.references -= count;
  object.retireIfUnused(ctx);
  yield* runDestructors(ctx);
}

export function hipGraphRetainUserObject(
  ctx: Context,
  graph: Handle,
  handle: Handle,
  count: number,
  flags: number,
): void {
  const { holdings } = graphOf(ctx, graph);
  if (flags !== 0 && flags !== hipGraphUserObjectMove) throw invalidValue("flags must be 0 or hipGraphUserObjectMove");
  const object = findObject(ctx, handle, count);
  if (!object) return;
  holdings.retain(object, count);
  if (flags === hipGraphUserObjectMove) object.references = Math.max(object.references - count, 0);
}

export function hipGraphReleaseUserObject(ctx: Context, graph: Handle, handle: Handle, count: number): Blocking {
  const { holdings } = graphOf(ctx, graph);
  const object = findObject(ctx, handle, count);
  if (object) holdings.release(ctx, object, count);
  return runDestructors(ctx);
}
