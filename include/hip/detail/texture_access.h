// Typed reads of textures and surfaces, on the texture units or in software.
#pragma once
#include <hip/detail/texture_sampling.h>
#include <hip/hip_vector_types.h>
#include <hip/surface_types.h>

namespace __rosehip {
namespace image {

template <class T> struct Channel {
  static_assert(sizeof(T) <= 4, "a texel's channels are char, short, int or float");
  static constexpr bool isFloat = false;
  static __ROSEHIP_DEVICE T from(unsigned word) { return static_cast<T>(word); }
};

template <> struct Channel<float> {
  static constexpr bool isFloat = true;
  static __ROSEHIP_DEVICE float from(unsigned word) { return bitsAs<float>(word); }
};

template <class T> struct Texel : Channel<T> {
  static constexpr int channels = 1;
  using Normalized = float;
  using Gathered = HIP_vector_type<T, 4>;
  static __ROSEHIP_DEVICE T of(const Words& words) { return Channel<T>::from(words.word[0]); }
};

template <class T, unsigned Rank> struct Texel<HIP_vector_type<T, Rank>> : Channel<T> {
  static_assert(Rank != 3, "a texel has 1, 2 or 4 channels");
  static constexpr int channels = Rank;
  using Normalized = HIP_vector_type<float, Rank>;
  using Gathered = HIP_vector_type<T, 4>;
  static __ROSEHIP_DEVICE HIP_vector_type<T, Rank> of(const Words& words) {
    T values[Rank];
#pragma unroll
    for (unsigned channel = 0; channel < Rank; channel++) values[channel] = Channel<T>::from(words.word[channel]);
    HIP_vector_type<T, Rank> texel;
    __builtin_memcpy(static_cast<void*>(&texel), values, sizeof values);
    return texel;
  }
};

// What a texture reference to T gives in a read mode.
template <class T, hipTextureReadMode Mode> struct Read {
  using Type = T;
};
template <class T> struct Read<T, hipReadModeNormalizedFloat> {
  using Type = typename Texel<T>::Normalized;
};

__ROSEHIP_DEVICE Words wordsOf(__rosehip_texel texel) { return {{texel.x, texel.y, texel.z, texel.w}}; }
__ROSEHIP_DEVICE unsigned long long handleOf(const void* object) { return bitsAs<unsigned long long>(object); }
__ROSEHIP_DEVICE const Texture& describe(hipTextureObject_t object) { return *reinterpret_cast<Texture*>(object); }

template <class T, int Geometry> struct Sampler {
  static constexpr bool isCube = Geometry == __rosehip_cube || Geometry == __rosehip_cube_layered;
  static constexpr bool isLine = Geometry == __rosehip_1d || Geometry == __rosehip_1d_layered;
  static constexpr int axes = isLine ? 1 : Geometry == __rosehip_3d ? 3 : 2;
  static constexpr int channels = Texel<T>::channels;
  static constexpr bool isFloat = Texel<T>::isFloat;

  static __ROSEHIP_DEVICE Point flatten(const Point& point) { return isCube ? CubeFace(point).project(point) : point; }

  static __ROSEHIP_DEVICE Point flattenChange(const Point& point, const Point& change) {
    return isCube ? CubeFace(point).projectChange(point, change) : change;
  }

  static __ROSEHIP_DEVICE T sample(hipTextureObject_t object, const Point& p) {
    if (!__rosehip_on_cpu()) {
      return Texel<T>::of(
          wordsOf(__rosehip_texture_sample(handleOf(object), Geometry, p.layer, p.at[0], p.at[1], p.at[2])));
    }
    const Texture& texture = describe(object);
    return Texel<T>::of(sampleLevel<axes, channels, isFloat>(texture, *texture.levels, flatten(p)));
  }

  static __ROSEHIP_DEVICE T sample(hipTextureObject_t object, const Point& p, float level) {
    if (!__rosehip_on_cpu()) {
      return Texel<T>::of(
          wordsOf(__rosehip_texture_level(handleOf(object), Geometry, p.layer, p.at[0], p.at[1], p.at[2], level)));
    }
    return Texel<T>::of(sampleMipmap<axes, channels, isFloat>(describe(object), flatten(p), level));
  }

  static __ROSEHIP_DEVICE T sample(hipTextureObject_t object, const Point& p, const Point& byX, const Point& byY) {
    if (!__rosehip_on_cpu()) {
      return Texel<T>::of(
          wordsOf(__rosehip_texture_gradient(handleOf(object), Geometry, p.layer, p.at[0], p.at[1], p.at[2], byX.at[0],
                                             byX.at[1], byX.at[2], byY.at[0], byY.at[1], byY.at[2])));
    }
    return sample(object, p, levelOf<axes>(describe(object), flattenChange(p, byX), flattenChange(p, byY)));
  }
};

template <class T> __ROSEHIP_DEVICE T fetchTexel(hipTextureObject_t object, int x) {
  if (!__rosehip_on_cpu()) return Texel<T>::of(wordsOf(__rosehip_texture_fetch(handleOf(object), x)));
  return Texel<T>::of(fetch<Texel<T>::channels>(describe(object), x));
}

template <class T> __ROSEHIP_DEVICE T gatherTexels(hipTextureObject_t object, float x, float y, int channel) {
  if (__rosehip_on_cpu()) return Texel<T>::of(gather(describe(object), {{x, y, 0}, 0}, channel & 3));
  const unsigned long long handle = handleOf(object);
  switch (channel & 3) {
    case 0: return Texel<T>::of(wordsOf(__rosehip_texture_gather(handle, 0, x, y)));
    case 1: return Texel<T>::of(wordsOf(__rosehip_texture_gather(handle, 1, x, y)));
    case 2: return Texel<T>::of(wordsOf(__rosehip_texture_gather(handle, 2, x, y)));
    default: return Texel<T>::of(wordsOf(__rosehip_texture_gather(handle, 3, x, y)));
  }
}

// The place of a T in a surface. `x` is in bytes, and `z` is the layer where there are layers.
template <class T, int Geometry> struct SurfacePlace {
  static_assert(sizeof(T) <= 16 && (sizeof(T) & (sizeof(T) - 1)) == 0, "a texel has 1, 2, 4, 8 or 16 bytes");
  hipSurfaceObject_t object;
  int x, y, z;

  __ROSEHIP_DEVICE const Level& level() const { return *reinterpret_cast<const Level*>(object); }
  // Rounded by a mask, which folds away and leaves the lanes' stride plain to see.
  static __ROSEHIP_DEVICE int wholeTexels(int bytes) { return bytes & -static_cast<int>(sizeof(T)); }

  __ROSEHIP_DEVICE bool isInside() const {
    const auto isBelow = [](unsigned index, unsigned size) { return index < size; };
    return isBelow(x, wholeTexels(level().rowPitch)) & isBelow(y, level().size[1]) & isBelow(z, level().size[2]);
  }

  __ROSEHIP_DEVICE T& texel() const {
    return *reinterpret_cast<T*>(level().data + z * level().slicePitch + y * level().rowPitch + wholeTexels(x));
  }

  __ROSEHIP_DEVICE void read(T* out) const {
    if (__rosehip_on_cpu()) {
      if (isInside()) *out = texel();
      else __builtin_memset(static_cast<void*>(out), 0, sizeof(T));
      return;
    }
    const __rosehip_texel words = __rosehip_surface_read(handleOf(object), Geometry, sizeof(T), z, x, y, z);
    __builtin_memcpy(static_cast<void*>(out), &words, sizeof(T));
  }

  __ROSEHIP_DEVICE void write(const T& value) const {
    if (__rosehip_on_cpu()) {
      if (isInside()) texel() = value;
      return;
    }
    __rosehip_texel words = {};
    __builtin_memcpy(&words, &value, sizeof(T));
    __rosehip_surface_write(handleOf(object), Geometry, sizeof(T), z, x, y, z, words);
  }
};

}  // namespace image
}  // namespace __rosehip
