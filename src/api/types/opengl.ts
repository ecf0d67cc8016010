import { alias, enumeration } from "../schema.ts";

export const hipGLDeviceList = enumeration({
  hipGLDeviceListAll: 1,
  hipGLDeviceListCurrentFrame: 2,
  hipGLDeviceListNextFrame: 3,
});

export const GLuint = alias("unsigned");
export const GLenum = alias("unsigned");
