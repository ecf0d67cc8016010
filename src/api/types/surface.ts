import { enumeration, handle, struct } from "../schema.ts";

export const hipSurfaceObject_t = handle("surface", "struct __hip_surface");
export const surfaceReference = struct(["hipSurfaceObject_t surfaceObject"]);

export const hipSurfaceBoundaryMode = enumeration({
  hipBoundaryModeZero: 0,
  hipBoundaryModeTrap: 1,
  hipBoundaryModeClamp: 2,
});
