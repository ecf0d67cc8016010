/** Making and destroying graphs, and reading and changing their shape. */
import type { Address } from "../caller-memory.ts";
import type { Context } from "../context.ts";
import type { Blocking } from "../engine.ts";
import { hex, HipError, invalidValue, requirePointer } from "../error.ts";
import type { Handle } from "../handles.ts";
import { toDot } from "./dot.ts";
import { Graph, graphOf, nodeAt, nodeOf, type GraphNode } from "./graph.ts";
import { releaseAbandonedBlocks } from "./graph-memory.ts";
import { runDestructors } from "./user-object.ts";
import { isMemoryWork, nodeTypes } from "./work.ts";

export function hipGraphCreate(ctx: Context, graphOut: Address, flags: number): void {
  requirePointer(graphOut, "pGraph");
  if (flags !== 0) throw invalidValue(`flags must be 0, not ${flags}`);
  ctx.memory.writeU64(graphOut, new Graph(ctx).handle);
}

export function hipGraphClone(ctx: Context, cloneOut: Address, original: Handle): void {
  requirePointer(cloneOut, "pGraphClone");
  ctx.memory.writeU64(cloneOut, graphOf(ctx, original).clone(ctx, 0).handle);
}

export function* hipGraphDestroy(ctx: Context, handle: Handle): Blocking {
  requirePointer(handle, "the graph");
  const graph = ctx.handles.get(Graph, handle, "graph", "hipErrorIllegalState");
  if (graph.captureCount > 0) throw new HipError("hipErrorIllegalState", "a stream is capturing into the graph");
  // A child graph goes when its node does.
  if (graph.depth > 0) return;
  graph.destroy(ctx);
  yield* runDestructors(ctx);
  yield* releaseAbandonedBlocks(ctx);
}

export function hipGraphDestroyNode(ctx: Context, handle: Handle): Blocking {
  const node = nodeOf(ctx, handle);
  if (isMemoryWork(node.work)) throw new HipError("hipErrorNotSupported", "a memory node cannot be destroyed");
  node.destroy(ctx);
  return runDestructors(ctx);
}

export function hipGraphNodeGetType(ctx: Context, node: Handle, typeOut: Address): void {
  ctx.memory.writeI32(typeOut, nodeTypes[nodeOf(ctx, node).work.type]);
}

export function hipGraphNodeFindInClone(ctx: Context, nodeOut: Address, original: Handle, clone: Handle): void {
  const graph = graphOf(ctx, clone);
  const node = graph.copies.get(original);
  if (!node || !graph.nodes.has(node)) throw invalidValue(`graph ${hex(clone)} has no copy of node ${hex(original)}`);
  ctx.memory.writeU64(nodeOut, node.handle);
}

/** Changes every edge or, if one of them is refused, none. */
function changeEdges(ctx: Context, handle: Handle, from: Address, to: Address, count: number, add: boolean): void {
  const graph = graphOf(ctx, handle);
  const changed: [GraphNode, GraphNode][] = [];
  const set = (first: GraphNode, second: GraphNode, isLinked: boolean) =>
    isLinked ? first.link(second) : first.unlink(second);
  try {
    for (let index = 0; index < count; index++) {
      const first = nodeAt(ctx, graph, from, index);
      const second = nodeAt(ctx, graph, to, index);
      if (first === second) throw invalidValue(`node ${hex(first.handle)} cannot depend on itself`);
      if (first.dependents.has(second) === add) {
        throw invalidValue(
          `there is ${add ? "already an" : "no"} edge from ${hex(first.handle)} to ${hex(second.handle)}`,
        );
      }
      set(first, second, add);
      changed.push([first, second]);
    }
  } catch (error) {
    for (const [first, second] of changed) set(first, second, !add);
    throw error;
  }
}

export function hipGraphAddDependencies(ctx: Context, graph: Handle, from: Address, to: Address, count: number): void {
  changeEdges(ctx, graph, from, to, count, true);
}

export function hipGraphRemoveDependencies(
  ctx: Context,
  graph: Handle,
  from: Address,
  to: Address,
  count: number,
): void {
  changeEdges(ctx, graph, from, to, count, false);
}

/** Longer arrays than this are taken for an uninitialised count, and their tail is left alone. */
const maxClearedEntries = 2 ** 20;

/** Fills the program's array, whose capacity is at `countAt`, or gives only the count if there is no array. */
function writeNodes(ctx: Context, nodes: readonly GraphNode[], list: Address, countAt: Address): number {
  if (list === 0) return nodes.length;
  const capacity = ctx.memory.readU64(countAt);
  const count = Math.min(capacity, nodes.length);
  for (let index = 0; index < count; index++) ctx.memory.writeU64(list + index * 8, nodes[index].handle);
  if (capacity <= maxClearedEntries) ctx.memory.zero(list + count * 8, (capacity - count) * 8);
  return count;
}

function listNodes(ctx: Context, nodes: Iterable<GraphNode>, list: Address, countAt: Address): void {
  ctx.memory.writeU64(countAt, writeNodes(ctx, [...nodes], list, countAt));
}

export function hipGraphGetNodes(ctx: Context, graph: Handle, list: Address, countAt: Address): void {
  listNodes(ctx, graphOf(ctx, graph).nodes, list, countAt);
}

export function hipGraphGetRootNodes(ctx: Context, graph: Handle, list: Address, countAt: Address): void {
  const roots = [...graphOf(ctx, graph).nodes].filter((node) => node.dependencies.size === 0);
  listNodes(ctx, roots, list, countAt);
}

export function hipGraphNodeGetDependencies(ctx: Context, node: Handle, list: Address, countAt: Address): void {
  listNodes(ctx, nodeOf(ctx, node).dependencies, list, countAt);
}

export function hipGraphNodeGetDependentNodes(ctx: Context, node: Handle, list: Address, countAt: Address): void {
  listNodes(ctx, nodeOf(ctx, node).dependents, list, countAt);
}

export function hipGraphGetEdges(ctx: Context, graph: Handle, from: Address, to: Address, countAt: Address): void {
  if ((from === 0) !== (to === 0)) throw invalidValue("give both `from` and `to`, or neither");
  const firsts: GraphNode[] = [];
  const seconds: GraphNode[] = [];
  for (const node of graphOf(ctx, graph).nodes) {
    for (const dependent of node.dependents) {
      firsts.push(node);
      seconds.push(dependent);
    }
  }
  writeNodes(ctx, firsts, from, countAt);
  listNodes(ctx, seconds, to, countAt);
}

export function* hipGraphDebugDotPrint(ctx: Context, graph: Handle, pathAt: Address, flags: number): Blocking {
  const text = toDot(graphOf(ctx, graph), flags);
  const path = ctx.memory.readString(pathAt);
  try {
    yield* ctx.host.writeFile(path, text);
  } catch (error) {
    throw error instanceof HipError ? new HipError("hipErrorOperatingSystem", error.message) : error;
  }
}
