import { alias, enumeration, handle, struct } from "../schema.ts";

export const hipMipmappedArray_const_t = handle("mipmappedArray", "const struct hipMipmappedArray");
export const hipMipmappedArray_t = handle("mipmappedArray", "struct hipMipmappedArray");
export const hipArray_const_t = handle("array", "const struct hipArray");
export const hipArray_t = handle("array", "struct hipArray");

export const hipChannelFormatKind = enumeration({
  hipChannelFormatKindSigned: 0,
  hipChannelFormatKindUnsigned: 1,
  hipChannelFormatKindFloat: 2,
  hipChannelFormatKindNone: 3,
});

export const hipChannelFormatDesc = struct(["int x", "int y", "int z", "int w", "hipChannelFormatKind f"]);

export const hipArray_Format = enumeration({
  HIP_AD_FORMAT_UNSIGNED_INT8: 1,
  HIP_AD_FORMAT_UNSIGNED_INT16: 2,
  HIP_AD_FORMAT_UNSIGNED_INT32: 3,
  HIP_AD_FORMAT_SIGNED_INT8: 8,
  HIP_AD_FORMAT_SIGNED_INT16: 9,
  HIP_AD_FORMAT_SIGNED_INT32: 10,
  HIP_AD_FORMAT_HALF: 16,
  HIP_AD_FORMAT_FLOAT: 32,
});

export const HIP_ARRAY_DESCRIPTOR = struct([
  "size_t Width",
  "size_t Height",
  "hipArray_Format Format",
  "unsigned NumChannels",
]);

export const HIP_ARRAY3D_DESCRIPTOR = struct([
  "size_t Width",
  "size_t Height",
  "size_t Depth",
  "hipArray_Format Format",
  "unsigned NumChannels",
  "unsigned Flags",
]);

export const hipMipmappedArray = struct([
  "void* data",
  "hipChannelFormatDesc desc",
  "unsigned type",
  "unsigned width",
  "unsigned height",
  "unsigned depth",
  "unsigned min_mipmap_level",
  "unsigned max_mipmap_level",
  "unsigned flags",
  "hipArray_Format format",
  "unsigned num_channels",
]);

export const hipmipmappedArray = alias("hipMipmappedArray_t");
