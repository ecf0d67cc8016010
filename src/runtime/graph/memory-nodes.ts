/** Nodes that allocate and free, and the counters of their memory. */
import * as hip from "../../api/generated/constants.ts";
import type { Address } from "../caller-memory.ts";
import type { Context } from "../context.ts";
import type { Blocking } from "../engine.ts";
import { hex, invalidValue } from "../error.ts";
import { hipMemAllocNodeParams } from "../generated/structs.ts";
import type { Handle } from "../handles.ts";
import { nodeOf } from "./graph.ts";
import { blockAt, graphMemoryOf, reserveBlock, trim, type Gauge } from "./graph-memory.ts";
import { addNode, checkInsertion, type Insertion } from "./nodes.ts";

export function* hipGraphAddMemAllocNode(ctx: Context, ...args: [...Insertion, paramsAt: Address]): Blocking {
  const paramsAt = args[4];
  const given = hipMemAllocNodeParams.read(ctx.memory, paramsAt);
  const { allocType, location } = given.poolProps;
  checkInsertion(ctx, args);
  if (given.bytesize === 0) throw invalidValue("bytesize is 0");
  if (allocType !== hip.hipMemAllocationTypePinned) throw invalidValue("allocType must be hipMemAllocationTypePinned");
  if (location.type !== hip.hipMemLocationTypeDevice) throw invalidValue("the location must be a device");

  const block = yield* reserveBlock(ctx, ctx.deviceAt(location.id, "hipErrorInvalidValue"), given.bytesize);
  try {
    const params = { ...given, dptr: block.start };
    addNode(ctx, args, { type: "allocation", block, params });
    hipMemAllocNodeParams.write(ctx.memory, paramsAt, params);
  } finally {
    block.removeUser(ctx);
  }
}

export function hipGraphMemAllocNodeGetParams(ctx: Context, node: Handle, paramsOut: Address): void {
  hipMemAllocNodeParams.write(ctx.memory, paramsOut, nodeOf(ctx, node).workAs("allocation").params);
}

export function hipGraphAddMemFreeNode(ctx: Context, ...args: [...Insertion, address: Address]): void {
  const [, , dependencies, count, address] = args;
  if (dependencies !== 0 && count === 0) throw invalidValue("dependencies are given, but their count is 0");
  const block = blockAt(ctx, address);
  if (block.hasFreeNode) throw invalidValue(`another node frees ${hex(address)} already`);
  addNode(ctx, args, { type: "free", block });
  block.hasFreeNode = true;
}

export function hipDrvGraphAddMemFreeNode(ctx: Context, ...args: [...Insertion, address: Address]): void {
  hipGraphAddMemFreeNode(ctx, ...args);
}

export function hipGraphMemFreeNodeGetParams(ctx: Context, node: Handle, addressOut: Address): void {
  ctx.memory.writeU64(addressOut, nodeOf(ctx, node).workAs("free").block.start);
}

function gaugeFor(ctx: Context, device: number, attribute: number): [Gauge, "current" | "high"] {
  const { used, reserved } = graphMemoryOf(ctx.deviceAt(device));
  switch (attribute) {
    case hip.hipGraphMemAttrUsedMemCurrent:
      return [used, "current"];
    case hip.hipGraphMemAttrUsedMemHigh:
      return [used, "high"];
    case hip.hipGraphMemAttrReservedMemCurrent:
      return [reserved, "current"];
    case hip.hipGraphMemAttrReservedMemHigh:
      return [reserved, "high"];
    default:
      throw invalidValue(`${attribute} is no hipGraphMemAttributeType`);
  }
}

export function hipDeviceGetGraphMemAttribute(
  ctx: Context,
  device: number,
  attribute: number,
  valueOut: Address,
): void {
  const [gauge, reading] = gaugeFor(ctx, device, attribute);
  ctx.memory.writeU64(valueOut, gauge[reading]);
}

export function hipDeviceSetGraphMemAttribute(ctx: Context, device: number, attribute: number, valueAt: Address): void {
  const [gauge, reading] = gaugeFor(ctx, device, attribute);
  if (reading !== "high" || ctx.memory.readU64(valueAt) !== 0) {
    throw invalidValue("only a high-water mark can be set, and only to 0");
  }
  gauge.high = gauge.current;
}

export function hipDeviceGraphMemTrim(ctx: Context, device: number): Blocking {
  return trim(ctx, ctx.deviceAt(device));
}
