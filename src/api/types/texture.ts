import { alias, enumeration, handle, struct } from "../schema.ts";

export const hipTextureObject_t = handle("texture", "struct __hip_texture");

export const hipTextureAddressMode = enumeration({
  hipAddressModeWrap: 0,
  hipAddressModeClamp: 1,
  hipAddressModeMirror: 2,
  hipAddressModeBorder: 3,
});

export const hipTextureFilterMode = enumeration({ hipFilterModePoint: 0, hipFilterModeLinear: 1 });
export const hipTextureReadMode = enumeration({ hipReadModeElementType: 0, hipReadModeNormalizedFloat: 1 });

export const textureReference = struct([
  "int normalized",
  "hipTextureReadMode readMode",
  "hipTextureFilterMode filterMode",
  "hipTextureAddressMode addressMode[3]",
  "hipChannelFormatDesc channelDesc",
  "int sRGB",
  "unsigned maxAnisotropy",
  "hipTextureFilterMode mipmapFilterMode",
  "float mipmapLevelBias",
  "float minMipmapLevelClamp",
  "float maxMipmapLevelClamp",
  "hipTextureObject_t textureObject",
  "int numChannels",
  "hipArray_Format format",
]);

export const hipTextureDesc = struct([
  "hipTextureAddressMode addressMode[3]",
  "hipTextureFilterMode filterMode",
  "hipTextureReadMode readMode",
  "int sRGB",
  "float borderColor[4]",
  "int normalizedCoords",
  "unsigned maxAnisotropy",
  "hipTextureFilterMode mipmapFilterMode",
  "float mipmapLevelBias",
  "float minMipmapLevelClamp",
  "float maxMipmapLevelClamp",
]);

export const hipTexRef = alias("textureReference*");
