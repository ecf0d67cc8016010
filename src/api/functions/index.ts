import type { ApiFunction, FunctionEntry } from "../schema.ts";
import array from "./array.ts";
import capture from "./capture.ts";
import context from "./context.ts";
import copy from "./copy.ts";
import deprecated from "./deprecated.ts";
import device from "./device.ts";
import error from "./error.ts";
import event from "./event.ts";
import fill from "./fill.ts";
import graph from "./graph.ts";
import graphExec from "./graph-exec.ts";
import graphNode from "./graph-node.ts";
import interop from "./interop.ts";
import launch from "./launch.ts";
import memory from "./memory.ts";
import module from "./module.ts";
import occupancy from "./occupancy.ts";
import pool from "./pool.ts";
import registration from "./registration.ts";
import rtc from "./rtc.ts";
import stream from "./stream.ts";
import texture from "./texture.ts";
import textureReference from "./texture-reference.ts";
import tools from "./tools.ts";
import virtualMemory from "./virtual-memory.ts";

function flatten(topics: Record<string, Record<string, FunctionEntry>>): ApiFunction[] {
  return Object.entries(topics).flatMap(([topic, entries]) =>
    Object.entries(entries).map(([name, entry]) => ({ name, topic, ...entry })),
  );
}

/** The runtime's functions. */
export const functions: readonly ApiFunction[] = flatten({
  device, error, context, stream, event, memory, pool, virtualMemory, copy, fill, array, texture, textureReference,
  module, occupancy, launch, registration, tools, capture, graph, graphNode, graphExec, interop, deprecated,
});

/** hiprtc's functions, which libamdhip64 and libhiprtc both export. */
export const rtcFunctions: readonly ApiFunction[] = flatten({ rtc });
