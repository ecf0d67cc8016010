/** The calls that take a `hipGraphNodeParams`, each of which hands on to the call for the node's type. */
import * as hip from "../../api/generated/constants.ts";
import type { Address } from "../caller-memory.ts";
import type { Context } from "../context.ts";
import type { Blocking } from "../engine.ts";
import { HipError, invalidValue } from "../error.ts";
import type { Handle } from "../handles.ts";
import * as control from "./control-nodes.ts";
import * as copy from "./copy-nodes.ts";
import * as fill from "./fill-nodes.ts";
import * as kernel from "./kernel-nodes.ts";
import { hipGraphAddMemAllocNode, hipGraphAddMemFreeNode } from "./memory-nodes.ts";
import type { Insertion } from "./nodes.ts";
import { hipGraphExecChildGraphNodeSetParams } from "./update.ts";

type Result = Blocking | void;

interface NodeCalls {
  /** Finds the calls' last argument in the union at `at`. */
  argument(ctx: Context, at: Address): number;
  add(ctx: Context, ...args: [...Insertion, number]): Result;
  change?(ctx: Context, node: Handle, argument: number): Result;
  changeInInstance?(ctx: Context, instance: Handle, node: Handle, argument: number): Result;
}

/** In both hipGraphNodeParams and hipMemcpyNodeParams, four words precede what matters. */
const headerBytes = 16;

const inPlace = (_: Context, at: Address) => at;
const firstField = (ctx: Context, at: Address) => ctx.memory.readU64(at);

const callsByType: Readonly<Record<number, NodeCalls | undefined>> = {
  [hip.hipGraphNodeTypeKernel]: {
    argument: inPlace,
    add: kernel.hipGraphAddKernelNode,
    change: kernel.hipGraphKernelNodeSetParams,
    changeInInstance: kernel.hipGraphExecKernelNodeSetParams,
  },
  [hip.hipGraphNodeTypeMemcpy]: {
    argument: (_, at) => at + headerBytes,
    add: copy.hipGraphAddMemcpyNode,
    change: copy.hipGraphMemcpyNodeSetParams,
    changeInInstance: copy.hipGraphExecMemcpyNodeSetParams,
  },
  [hip.hipGraphNodeTypeMemset]: {
    argument: inPlace,
    add: fill.hipGraphAddMemsetNode,
    change: fill.hipGraphMemsetNodeSetParams,
    changeInInstance: fill.hipGraphExecMemsetNodeSetParams,
  },
  [hip.hipGraphNodeTypeHost]: {
    argument: inPlace,
    add: control.hipGraphAddHostNode,
    change: control.hipGraphHostNodeSetParams,
    changeInInstance: control.hipGraphExecHostNodeSetParams,
  },
  [hip.hipGraphNodeTypeGraph]: {
    argument: firstField,
    add: control.hipGraphAddChildGraphNode,
    change: control.replaceChildGraph,
    changeInInstance: hipGraphExecChildGraphNodeSetParams,
  },
  [hip.hipGraphNodeTypeWaitEvent]: {
    argument: firstField,
    add: control.hipGraphAddEventWaitNode,
    change: control.hipGraphEventWaitNodeSetEvent,
    changeInInstance: control.hipGraphExecEventWaitNodeSetEvent,
  },
  [hip.hipGraphNodeTypeEventRecord]: {
    argument: firstField,
    add: control.hipGraphAddEventRecordNode,
    change: control.hipGraphEventRecordNodeSetEvent,
    changeInInstance: control.hipGraphExecEventRecordNodeSetEvent,
  },
  [hip.hipGraphNodeTypeEmpty]: {
    argument: inPlace,
    add: (ctx, nodeOut, graph, list, count) => control.hipGraphAddEmptyNode(ctx, nodeOut, graph, list, count),
  },
  [hip.hipGraphNodeTypeMemAlloc]: { argument: inPlace, add: hipGraphAddMemAllocNode },
  [hip.hipGraphNodeTypeMemFree]: { argument: firstField, add: hipGraphAddMemFreeNode },
};

function readParams(ctx: Context, at: Address): [NodeCalls, argument: number] {
  const type = ctx.memory.readI32(at);
  const calls = callsByType[type];
  if (calls) return [calls, calls.argument(ctx, at + headerBytes)];
  if (type === hip.hipGraphNodeTypeExtSemaphoreSignal || type === hip.hipGraphNodeTypeExtSemaphoreWait) {
    throw new HipError("hipErrorNotSupported", "external semaphores are not supported");
  }
  throw invalidValue(`${type} is no type of node that hipGraphNodeParams describes`);
}

function refuseChange(): never {
  throw new HipError("hipErrorNotSupported", "a node of this type cannot be changed");
}

export function hipGraphAddNode(ctx: Context, ...args: [...Insertion, paramsAt: Address]): Result {
  const [nodeOut, graph, list, count, paramsAt] = args;
  const [{ add }, argument] = readParams(ctx, paramsAt);
  return add(ctx, nodeOut, graph, list, count, argument);
}

export function hipGraphNodeSetParams(ctx: Context, node: Handle, paramsAt: Address): Result {
  const [{ change = refuseChange }, argument] = readParams(ctx, paramsAt);
  return change(ctx, node, argument);
}

export function hipGraphExecNodeSetParams(ctx: Context, instance: Handle, node: Handle, paramsAt: Address): Result {
  const [{ changeInInstance = refuseChange }, argument] = readParams(ctx, paramsAt);
  return changeInInstance(ctx, instance, node, argument);
}
