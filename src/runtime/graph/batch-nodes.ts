/** Nodes that wait on words of memory and store to them. */
import type { Address } from "../caller-memory.ts";
import type { Context } from "../context.ts";
import type { Blocking } from "../engine.ts";
import { invalidValue } from "../error.ts";
import { hipBatchMemOpNodeParams, hipStreamBatchMemOpParams } from "../generated/structs.ts";
import type { Handle } from "../handles.ts";
import { readBatch } from "../stream/values.ts";
import { nodeOf } from "./graph.ts";
import { addNode, changeNode, type Insertion } from "./nodes.ts";
import { changeInstanceNode } from "./update.ts";
import type { BatchWork } from "./work.ts";

function readBatchWork(ctx: Context, at: Address): BatchWork {
  const { ctx: context, count, paramArray, flags } = hipBatchMemOpNodeParams.read(ctx.memory, at);
  if (flags !== 0) throw invalidValue(`flags must be 0, not ${flags}`);
  const commands = readBatch(ctx, count, paramArray);
  const operations = ctx.memory.readBytes(paramArray, count * hipStreamBatchMemOpParams.size);
  return { type: "batch", commands, operations, context };
}

export function hipGraphAddBatchMemOpNode(ctx: Context, ...args: [...Insertion, paramsAt: Address]): void {
  addNode(ctx, args, readBatchWork(ctx, args[4]));
}

export function hipGraphBatchMemOpNodeGetParams(ctx: Context, handle: Handle, paramsOut: Address): void {
  const node = nodeOf(ctx, handle);
  const { operations, context } = node.workAs("batch");
  if (!operations) throw invalidValue("the node was captured, and so has no parameters");
  const paramArray = node.lend(ctx, operations.length);
  ctx.memory.writeBytes(paramArray, operations);
  const count = operations.length / hipStreamBatchMemOpParams.size;
  hipBatchMemOpNodeParams.write(ctx.memory, paramsOut, { ctx: context, count, paramArray });
}

export function hipGraphBatchMemOpNodeSetParams(ctx: Context, node: Handle, paramsAt: Address): void {
  changeNode(ctx, node, readBatchWork(ctx, paramsAt));
}

export function hipGraphExecBatchMemOpNodeSetParams(
  ctx: Context,
  instance: Handle,
  node: Handle,
  at: Address,
): Blocking {
  return changeInstanceNode(ctx, instance, node, readBatchWork(ctx, at));
}
