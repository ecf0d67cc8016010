/** Lowers the primitives of texture_primitives.h to the texture units' instructions. */
import { Builder, Type, types, zeroOf, type Instruction, type Value } from "../llvm/index.ts";
import { inlinePtx } from "./inline-ptx.ts";
import { NoPtxError, type PtxPass } from "./job.ts";

interface Geometry {
  readonly name: string;
  readonly dimensions: number;
  readonly layered?: boolean;
}

/** In the order of `__rosehip_geometry`. */
const geometries: readonly Geometry[] = [
  { name: "1d", dimensions: 1 },
  { name: "2d", dimensions: 2 },
  { name: "3d", dimensions: 3 },
  { name: "a1d", dimensions: 1, layered: true },
  { name: "a2d", dimensions: 2, layered: true },
  { name: "cube", dimensions: 3 },
  { name: "acube", dimensions: 3, layered: true },
];

function constantOf(value: Value): number {
  if (value.integer === undefined)
    throw new NoPtxError("a texture's geometry or a gather's component is not a constant");
  return Number(value.integer);
}

/** One instruction, whose operands are numbered as they are named. */
class Access {
  readonly builder: Builder;
  private readonly inputs: Value[] = [];

  constructor(
    call: Instruction,
    private readonly results: readonly Type[],
  ) {
    this.builder = new Builder().before(call);
  }

  get outputs(): string {
    return `{${this.results.map((_, index) => `$${index}`).join(", ")}}`;
  }

  input(value: Value): string {
    return `$${this.results.length + this.inputs.push(value) - 1}`;
  }

  /** PTX has no vector of three, so the last is repeated. */
  vector(values: readonly Value[]): string {
    const names = values.map((value) => this.input(value));
    return `{${(names.length === 3 ? [...names, names[2]] : names).join(", ")}}`;
  }

  place(handle: Value, { dimensions, layered }: Geometry, layer: Value, coordinates: readonly Value[]): string {
    const point = [...(layered ? [layer] : []), ...coordinates.slice(0, dimensions)];
    return `[${this.input(handle)}, ${this.vector(point)}]`;
  }

  /** Gives the results as a texel. */
  run(text: string): Value {
    const { builder, results } = this;
    const call = inlinePtx(builder, `{ ${text}; }`, results, this.inputs);
    return results.reduce(
      (texel, _, index) => {
        const word = results.length === 1 ? call : builder.extractValue(call, index);
        return builder.insertElement(texel, builder.resize(word, types.i32), index);
      },
      zeroOf(Type.vector(types.i32, 4)),
    );
  }
}

/** The hardware goes by the texture's own format, so every result is read as bits. */
function textureAccess(call: Instruction): Access {
  return new Access(call, new Array<Type>(4).fill(types.i32));
}

/** native/cuda/images.cpp sets this bit in the handle of a texture of linear memory. */
const linearMarkBit = 32;

/** AMD samples linear memory too, where NVIDIA can only fetch from it. */
function unlessLinear(access: Access, texture: Value, x: Value, sampling: string): string {
  const { builder } = access;
  const mark = builder.and(builder.resize(builder.binary("lshr", texture, linearMarkBit), types.i32), 1);
  return [
    ".reg .pred %linear; .reg .s32 %index",
    `setp.ne.u32 %linear, ${access.input(mark)}, 0`,
    `@%linear cvt.rmi.s32.f32 %index, ${access.input(x)}`,
    `@%linear tex.1d.v4.u32.s32 ${access.outputs}, [${access.input(texture)}, {%index}]`,
    `@!%linear ${sampling}`,
  ].join("; ");
}

function sample(call: Instruction, mode: "" | ".level" | ".grad"): Value {
  const [texture, geometryIndex, layer, x, y, z, ...rest] = call.args;
  const geometry = geometries[constantOf(geometryIndex)];
  const access = textureAccess(call);
  const operands = [access.outputs, access.place(texture, geometry, layer, [x, y, z])];
  if (mode === ".level") operands.push(access.input(rest[0]));
  if (mode === ".grad")
    operands.push(...[0, 3].map((start) => access.vector(rest.slice(start, start + geometry.dimensions))));
  const text = `tex${mode}.${geometry.name}.v4.u32.f32 ${operands.join(", ")}`;
  return access.run(geometry.name === "1d" ? unlessLinear(access, texture, x, text) : text);
}

function fetch(call: Instruction): Value {
  const [texture, x] = call.args;
  const access = textureAccess(call);
  return access.run(`tex.1d.v4.u32.s32 ${access.outputs}, [${access.input(texture)}, ${access.vector([x])}]`);
}

function gather(call: Instruction): Value {
  const [texture, component, x, y] = call.args;
  const access = textureAccess(call);
  const place = `[${access.input(texture)}, ${access.vector([x, y])}]`;
  return access.run(`tld4.${"rgba"[constantOf(component)]}.2d.v4.u32.f32 ${access.outputs}, ${place}`);
}

function accessSurface(call: Instruction, writes: boolean): Value {
  const [surface, geometryIndex, size, layer, x, y, z, texel] = call.args;
  const [geometry, bytes] = [geometries[constantOf(geometryIndex)], constantOf(size)];
  const words = new Array<Type>(Math.ceil(bytes / 4)).fill(bytes < 4 ? types.i16 : types.i32);
  const suffix = `b.${geometry.name}${bytes > 4 ? `.v${words.length}` : ""}.b${Math.min(bytes, 4) * 8}.zero`;
  const access = new Access(call, writes ? [] : words);
  const place = access.place(surface, geometry, layer, [x, y, z]);
  if (!writes) return access.run(`suld.${suffix} ${access.outputs}, ${place}`);
  const { builder } = access;
  const values = words.map((type, index) => builder.resize(builder.extractElement(texel, index), type));
  return access.run(`sust.${suffix} ${place}, ${access.vector(values)}`);
}

const lowerings: Record<string, (call: Instruction) => Value> = {
  __rosehip_texture_fetch: fetch,
  __rosehip_texture_sample: (call) => sample(call, ""),
  __rosehip_texture_level: (call) => sample(call, ".level"),
  __rosehip_texture_gradient: (call) => sample(call, ".grad"),
  __rosehip_texture_gather: gather,
  __rosehip_surface_read: (call) => accessSurface(call, false),
  __rosehip_surface_write: (call) => accessSurface(call, true),
};

export const lowerTextures: PtxPass = {
  name: "lowerTextures",
  run(module) {
    for (const [name, lower] of Object.entries(lowerings)) {
      for (const call of module.findFunction(name)?.calls ?? []) {
        const texel = lower(call);
        if (call.type === types.void) call.erase();
        else call.replaceWith(texel);
      }
    }
  },
};
