// The tex* and surf* functions.
#pragma once
#include <hip/detail/texture_access.h>
#include <hip/hip_texture_types.h>

#define __ROSEHIP_LIST(...) __VA_ARGS__

// A texture function takes an object and gives a T, takes an object and writes a T, or takes a reference.
// `read` is a function template of T, and `arguments` are its own after the object.
#define __ROSEHIP_TEXTURE_FUNCTION(name, type, parameters, read, arguments)                                  \
  template <class T> __ROSEHIP_DEVICE T name(hipTextureObject_t object, __ROSEHIP_LIST parameters) {         \
    return __rosehip::image::__ROSEHIP_LIST read(object, __ROSEHIP_LIST arguments);                          \
  }                                                                                                          \
  template <class T>                                                                                         \
  __ROSEHIP_DEVICE void name(T* out, hipTextureObject_t object, __ROSEHIP_LIST parameters) {                 \
    *out = __rosehip::image::__ROSEHIP_LIST read(object, __ROSEHIP_LIST arguments);                          \
  }                                                                                                          \
  template <class Stored, hipTextureReadMode Mode, class T = typename __rosehip::image::Read<Stored, Mode>::Type> \
  __ROSEHIP_DEVICE T name(const texture<Stored, hipTextureType##type, Mode>& bound, __ROSEHIP_LIST parameters) {  \
    return __rosehip::image::__ROSEHIP_LIST read(bound.textureObject, __ROSEHIP_LIST arguments);             \
  }

// A geometry's plain, Lod and Grad functions. `byX` and `byY` list the parts of its gradients.
#define __ROSEHIP_SAMPLING(type, geometry, coordinates, point, Gradient, byX, byY)                                  \
  __ROSEHIP_TEXTURE_FUNCTION(tex##type, type, coordinates, (Sampler<T, geometry>::sample), point)                   \
  __ROSEHIP_TEXTURE_FUNCTION(tex##type##Lod, type, (__ROSEHIP_SAME coordinates, float level),                       \
                             (Sampler<T, geometry>::sample), (__ROSEHIP_SAME point, level))                         \
  __ROSEHIP_TEXTURE_FUNCTION(tex##type##Grad, type, (__ROSEHIP_SAME coordinates, Gradient dPdx, Gradient dPdy),     \
                             (Sampler<T, geometry>::sample),                                                        \
                             (__ROSEHIP_SAME point, {{__ROSEHIP_SAME byX}, 0}, {{__ROSEHIP_SAME byY}, 0}))
#define __ROSEHIP_SAME(...) __VA_ARGS__

__ROSEHIP_SAMPLING(1D, __rosehip_1d, (float x), ({{x, 0, 0}, 0}), float, (dPdx, 0, 0), (dPdy, 0, 0))
__ROSEHIP_SAMPLING(1DLayered, __rosehip_1d_layered, (float x, int layer), ({{x, 0, 0}, layer}), float, (dPdx, 0, 0),
                   (dPdy, 0, 0))
__ROSEHIP_SAMPLING(2D, __rosehip_2d, (float x, float y), ({{x, y, 0}, 0}), float2, (dPdx.x, dPdx.y, 0),
                   (dPdy.x, dPdy.y, 0))
__ROSEHIP_SAMPLING(2DLayered, __rosehip_2d_layered, (float x, float y, int layer), ({{x, y, 0}, layer}), float2,
                   (dPdx.x, dPdx.y, 0), (dPdy.x, dPdy.y, 0))
__ROSEHIP_SAMPLING(3D, __rosehip_3d, (float x, float y, float z), ({{x, y, z}, 0}), float4, (dPdx.x, dPdx.y, dPdx.z),
                   (dPdy.x, dPdy.y, dPdy.z))
__ROSEHIP_SAMPLING(Cubemap, __rosehip_cube, (float x, float y, float z), ({{x, y, z}, 0}), float4,
                   (dPdx.x, dPdx.y, dPdx.z), (dPdy.x, dPdy.y, dPdy.z))
__ROSEHIP_SAMPLING(CubemapLayered, __rosehip_cube_layered, (float x, float y, float z, int layer),
                   ({{x, y, z}, layer}), float4, (dPdx.x, dPdx.y, dPdx.z), (dPdy.x, dPdy.y, dPdy.z))

__ROSEHIP_TEXTURE_FUNCTION(tex1Dfetch, 1D, (int x), (fetchTexel<T>), (x))

template <class T> __ROSEHIP_DEVICE T tex2Dgather(hipTextureObject_t object, float x, float y, int comp = 0) {
  return __rosehip::image::gatherTexels<T>(object, x, y, comp);
}

template <class T>
__ROSEHIP_DEVICE void tex2Dgather(T* out, hipTextureObject_t object, float x, float y, int comp = 0) {
  *out = tex2Dgather<T>(object, x, y, comp);
}

template <class Stored, hipTextureReadMode Mode,
          class T = typename __rosehip::image::Texel<typename __rosehip::image::Read<Stored, Mode>::Type>::Gathered>
__ROSEHIP_DEVICE T tex2Dgather(const texture<Stored, hipTextureType2D, Mode>& bound, float x, float y, int comp = 0) {
  return tex2Dgather<T>(bound.textureObject, x, y, comp);
}

// As on AMD's hardware, every boundary mode reads zero outside the surface and writes nothing there.
#define __ROSEHIP_SURFACE(type, geometry, coordinates, ...)                                                      \
  template <class T>                                                                                             \
  __ROSEHIP_DEVICE void surf##type##read(T* data, hipSurfaceObject_t object, __ROSEHIP_LIST coordinates,         \
                                         int = hipBoundaryModeZero) {                                            \
    __rosehip::image::SurfacePlace<T, geometry>{object, __VA_ARGS__}.read(data);                                 \
  }                                                                                                              \
  template <class T>                                                                                             \
  __ROSEHIP_DEVICE void surf##type##write(T data, hipSurfaceObject_t object, __ROSEHIP_LIST coordinates,         \
                                          int = hipBoundaryModeZero) {                                           \
    __rosehip::image::SurfacePlace<T, geometry>{object, __VA_ARGS__}.write(data);                                \
  }

__ROSEHIP_SURFACE(1D, __rosehip_1d, (int x), x, 0, 0)
__ROSEHIP_SURFACE(1DLayered, __rosehip_1d_layered, (int x, int layer), x, 0, layer)
__ROSEHIP_SURFACE(2D, __rosehip_2d, (int x, int y), x, y, 0)
__ROSEHIP_SURFACE(2DLayered, __rosehip_2d_layered, (int x, int y, int layer), x, y, layer)
__ROSEHIP_SURFACE(3D, __rosehip_3d, (int x, int y, int z), x, y, z)
__ROSEHIP_SURFACE(Cubemap, __rosehip_2d_layered, (int x, int y, int face), x, y, face)
__ROSEHIP_SURFACE(CubemapLayered, __rosehip_2d_layered, (int x, int y, int face, int layer), x, y, 6 * layer + face)

#undef __ROSEHIP_SURFACE
#undef __ROSEHIP_SAMPLING
#undef __ROSEHIP_TEXTURE_FUNCTION
#undef __ROSEHIP_SAME
#undef __ROSEHIP_LIST
