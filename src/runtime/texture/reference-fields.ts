/** The settings of a texture reference. They take effect when it is next bound. */
import type { Address } from "../caller-memory.ts";
import type { Context } from "../context.ts";
import { invalidValue, requirePointer } from "../error.ts";
import { textureReference } from "../generated/structs.ts";
import { f32, readArray, writeArray } from "../layout.ts";
import { perRuntime } from "../state.ts";
import { flagsOf, switchesOf } from "./conversions.ts";

function fieldsOf(ctx: Context, reference: Address): textureReference {
  requirePointer(reference, "texRef");
  return textureReference.read(ctx.memory, reference);
}

export function changeReference(ctx: Context, reference: Address, changes: Partial<textureReference>): void {
  textureReference.write(ctx.memory, reference, { ...fieldsOf(ctx, reference), ...changes });
}

/** The struct has no field for it. */
const borderColors = perRuntime(() => new Map<Address, number[]>());

export function borderColorOf(ctx: Context, reference: Address): number[] {
  return borderColors(ctx).get(reference) ?? [0, 0, 0, 0];
}

export function hipTexRefSetBorderColor(ctx: Context, tex: Address, color: Address): void {
  requirePointer(tex, "texRef");
  borderColors(ctx).set(tex, readArray(ctx.memory, f32, color, 4));
}

export function hipTexRefGetBorderColor(ctx: Context, color: Address, tex: Address): void {
  requirePointer(tex, "texRef");
  writeArray(ctx.memory, f32, color, borderColorOf(ctx, tex));
}

function checkAxis(axis: number): void {
  if (axis < 0 || axis > 2) throw invalidValue(`dim is ${axis}, not 0, 1 or 2`);
}

export function hipTexRefSetAddressMode(ctx: Context, tex: Address, axis: number, mode: number): void {
  checkAxis(axis);
  const { addressMode } = fieldsOf(ctx, tex);
  addressMode[axis] = mode;
  changeReference(ctx, tex, { addressMode });
}

export function hipTexRefGetAddressMode(ctx: Context, out: Address, tex: Address, axis: number): void {
  checkAxis(axis);
  ctx.memory.writeI32(out, fieldsOf(ctx, tex).addressMode[axis]);
}

export function hipTexRefSetFlags(ctx: Context, tex: Address, flags: number): void {
  const { readMode, normalizedCoords: normalized, sRGB } = switchesOf(flags);
  changeReference(ctx, tex, { readMode, normalized, sRGB });
}

export function hipTexRefGetFlags(ctx: Context, out: Address, tex: Address): void {
  const fields = fieldsOf(ctx, tex);
  ctx.memory.writeU32(out, flagsOf({ ...fields, normalizedCoords: fields.normalized }));
}

export function hipTexRefSetFormat(ctx: Context, tex: Address, format: number, numChannels: number): void {
  changeReference(ctx, tex, { format, numChannels });
}

export function hipTexRefGetFormat(ctx: Context, format: Address, channels: Address, tex: Address): void {
  const fields = fieldsOf(ctx, tex);
  ctx.memory.writeI32(format, fields.format);
  ctx.memory.writeI32(channels, fields.numChannels);
}

export function hipTexRefSetFilterMode(ctx: Context, tex: Address, filterMode: number): void {
  changeReference(ctx, tex, { filterMode });
}

export function hipTexRefGetFilterMode(ctx: Context, out: Address, tex: Address): void {
  ctx.memory.writeI32(out, fieldsOf(ctx, tex).filterMode);
}

export function hipTexRefSetMaxAnisotropy(ctx: Context, tex: Address, maxAnisotropy: number): void {
  changeReference(ctx, tex, { maxAnisotropy });
}

export function hipTexRefGetMaxAnisotropy(ctx: Context, out: Address, tex: Address): void {
  ctx.memory.writeU32(out, fieldsOf(ctx, tex).maxAnisotropy);
}

export function hipTexRefSetMipmapFilterMode(ctx: Context, tex: Address, mipmapFilterMode: number): void {
  changeReference(ctx, tex, { mipmapFilterMode });
}

export function hipTexRefGetMipmapFilterMode(ctx: Context, out: Address, tex: Address): void {
  ctx.memory.writeI32(out, fieldsOf(ctx, tex).mipmapFilterMode);
}

export function hipTexRefSetMipmapLevelBias(ctx: Context, tex: Address, mipmapLevelBias: number): void {
  changeReference(ctx, tex, { mipmapLevelBias });
}

export function hipTexRefGetMipmapLevelBias(ctx: Context, out: Address, tex: Address): void {
  ctx.memory.writeF32(out, fieldsOf(ctx, tex).mipmapLevelBias);
}

export function hipTexRefSetMipmapLevelClamp(ctx: Context, tex: Address, least: number, most: number): void {
  changeReference(ctx, tex, { minMipmapLevelClamp: least, maxMipmapLevelClamp: most });
}

export function hipTexRefGetMipmapLevelClamp(ctx: Context, least: Address, most: Address, tex: Address): void {
  const fields = fieldsOf(ctx, tex);
  ctx.memory.writeF32(least, fields.minMipmapLevelClamp);
  ctx.memory.writeF32(most, fields.maxMipmapLevelClamp);
}
