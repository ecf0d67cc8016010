import type { Header, TypeEntry } from "../schema.ts";
import * as array from "./array.ts";
import * as attribute from "./attribute.ts";
import * as copy from "./copy.ts";
import * as deprecated from "./deprecated.ts";
import * as device from "./device.ts";
import * as deviceAttribute from "./device-attribute.ts";
import * as error from "./error.ts";
import * as graph from "./graph.ts";
import * as interop from "./interop.ts";
import * as launch from "./launch.ts";
import * as library from "./library.ts";
import * as memory from "./memory.ts";
import * as opengl from "./opengl.ts";
import * as resource from "./resource.ts";
import * as rtc from "./rtc.ts";
import * as stream from "./stream.ts";
import * as surface from "./surface.ts";
import * as texture from "./texture.ts";

/** The types that each header declares. */
export const typesByHeader: Partial<Record<Header, Readonly<Record<string, TypeEntry>>>> = {
  "driver_types.h": { ...array, ...attribute, ...copy, ...resource },
  "hip_deprecated.h": deprecated,
  "hip_runtime_api.h": {
    ...device, ...deviceAttribute, ...error, ...graph, ...interop, ...launch, ...memory, ...stream,
  },
  "library_types.h": library,
  "hip_gl_interop.h": opengl,
  "hiprtc.h": rtc,
  "surface_types.h": surface,
  "texture_types.h": texture,
};

export const types: ReadonlyMap<string, TypeEntry> = new Map(
  Object.values(typesByHeader).flatMap((entries) => Object.entries(entries)),
);
