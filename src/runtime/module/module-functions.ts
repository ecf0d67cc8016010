/** Code objects that the program loads by hand. */
import type { Address } from "../caller-memory.ts";
import type { Context } from "../context.ts";
import type { Blocking } from "../engine.ts";
import { HipError, invalidValue, requirePointer } from "../error.ts";
import type { Handle } from "../handles.ts";
import { measureCodeObject, verifyCodeObject } from "./code-object.ts";
import { KernelFunction } from "./kernel.ts";
import type { Variable } from "./loaded-module.ts";
import { Program } from "./program.ts";

/** It owns a copy of its code object, since the program may free the original. */
export class HipModule extends Program {
  readonly functionsByName = new Map<string, KernelFunction>();

  override *unload(ctx: Context): Blocking {
    this.functionsByName.clear();
    yield* super.unload(ctx);
    ctx.memory.release(this.image);
  }
}

export function moduleOf(ctx: Context, handle: Handle): HipModule {
  return ctx.handles.get(HipModule, handle, "module", handle === 0 ? "hipErrorInvalidHandle" : "hipErrorNotFound");
}

/** Takes over `image`, which holds `available` bytes. */
function* adoptImage(ctx: Context, out: Address, image: Address, available: number): Blocking {
  const module = new HipModule(image);
  try {
    yield* verifyCodeObject(ctx, image, yield* measureCodeObject(ctx, image, available));
    yield* module.load(ctx, ctx.device);
    ctx.memory.writeU64(out, ctx.handles.add(module));
  } catch (error) {
    yield* module.unload(ctx);
    throw error;
  }
}

function readName(ctx: Context, pointer: Address, parameter: string): string {
  requirePointer(pointer, parameter);
  const name = ctx.memory.readString(pointer);
  if (name === "") throw invalidValue(`${parameter} is empty`);
  return name;
}

export function* hipModuleLoad(ctx: Context, module: Address, path: Address): Blocking {
  requirePointer(module, "module");
  const [image, size] = yield* ctx.host.readFile(readName(ctx, path, "fname"));
  yield* adoptImage(ctx, module, image, size);
}

export function* hipModuleLoadData(ctx: Context, module: Address, image: Address): Blocking {
  requirePointer(module, "module");
  requirePointer(image, "image");
  const size = yield* ctx.host.mappedBytes(image, yield* measureCodeObject(ctx, image));
  yield* adoptImage(ctx, module, yield* ctx.host.duplicate(image, size), size);
}

/** As in AMD's runtime, the options are hints that nothing reads. */
export const hipModuleLoadDataEx = hipModuleLoadData;

export function hipModuleUnload(ctx: Context, handle: Handle): Blocking {
  const module = moduleOf(ctx, handle);
  ctx.handles.delete(handle);
  return module.unload(ctx);
}

export function* hipModuleGetFunction(ctx: Context, out: Address, handle: Handle, namePointer: Address): Blocking {
  requirePointer(out, "function");
  const name = readName(ctx, namePointer, "kname");
  const module = moduleOf(ctx, handle);
  if (!(yield* module.withModule(ctx, ctx.device, (loaded) => loaded.kernel(ctx, name)))) {
    throw new HipError("hipErrorNotFound", `the module has no kernel ${name}`);
  }
  const function_ = moduleOf(ctx, handle).functionsByName.get(name) ?? new KernelFunction(module, name, 0);
  module.functionsByName.set(name, function_);
  ctx.memory.writeU64(out, function_.handleIn(ctx));
}

/** Finds the current device's copy of a variable of a module. */
export function* resolveGlobal(ctx: Context, handle: Handle, namePointer: Address): Blocking<Variable> {
  const name = readName(ctx, namePointer, "name");
  const variable = yield* moduleOf(ctx, handle).withModule(ctx, ctx.device, (loaded) => loaded.variable(ctx, name));
  if (!variable) throw new HipError("hipErrorNotFound", `the module has no variable ${name}`);
  return variable;
}

export function* hipModuleGetGlobal(
  ctx: Context,
  dptr: Address,
  bytes: Address,
  handle: Handle,
  name: Address,
): Blocking {
  if (dptr === 0 && bytes === 0) throw invalidValue("dptr and bytes are both null");
  const { address, size } = yield* resolveGlobal(ctx, handle, name);
  if (dptr) ctx.memory.writeU64(dptr, address);
  if (bytes) ctx.memory.writeU64(bytes, size);
}
