// How device code reaches a GPU's texture units. The CPU samples in software and never calls these.
// `geometry`, `component` and `bytes` are constants at every call. Coordinates that a geometry lacks
// are ignored. A texel is four 32-bit words: floats or integers, as the texture's format says.
#pragma once

enum __rosehip_geometry {
  __rosehip_1d,
  __rosehip_2d,
  __rosehip_3d,
  __rosehip_1d_layered,
  __rosehip_2d_layered,
  __rosehip_cube,
  __rosehip_cube_layered,
};

typedef unsigned __rosehip_texel __attribute__((ext_vector_type(4)));

#define __ROSEHIP_UNIT extern "C" __attribute__((device, nothrow))

__ROSEHIP_UNIT __rosehip_texel __rosehip_texture_fetch(unsigned long long texture, int x);
__ROSEHIP_UNIT __rosehip_texel __rosehip_texture_sample(unsigned long long texture, int geometry, int layer, float x,
                                                        float y, float z);
__ROSEHIP_UNIT __rosehip_texel __rosehip_texture_level(unsigned long long texture, int geometry, int layer, float x,
                                                       float y, float z, float level);
__ROSEHIP_UNIT __rosehip_texel __rosehip_texture_gradient(unsigned long long texture, int geometry, int layer, float x,
                                                          float y, float z, float xByX, float yByX, float zByX,
                                                          float xByY, float yByY, float zByY);
__ROSEHIP_UNIT __rosehip_texel __rosehip_texture_gather(unsigned long long texture, int component, float x, float y);

// These move the first `bytes` (1, 2, 4, 8 or 16) of a texel as they lie in memory. The geometry is
// not a cube. Outside the surface a read gives zero and a write does nothing.
__ROSEHIP_UNIT __rosehip_texel __rosehip_surface_read(unsigned long long surface, int geometry, int bytes, int layer,
                                                      int xBytes, int y, int z);
__ROSEHIP_UNIT void __rosehip_surface_write(unsigned long long surface, int geometry, int bytes, int layer, int xBytes,
                                            int y, int z, __rosehip_texel texel);

#undef __ROSEHIP_UNIT
