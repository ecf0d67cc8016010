// Arrays, textures and surfaces on a device's texture units. Any thread may call any method, and
// always outside the core's lock. Enums and flags have HIP's values.
#pragma once
#include <optional>

#include "commands.h"

namespace rosehip {

struct Mipmap {};

struct TexelFormat {
  uint32_t format;    // A hipArray_Format.
  uint32_t channels;  // 1, 2 or 4.
};

// A dimension that the image lacks is zero. With hipArrayLayered, `depth` counts layers.
struct ImageShape {
  uint64_t width, height, depth;
  TexelFormat texel;
  uint32_t flags;  // hipArrayLayered, hipArraySurfaceLoadStore, hipArrayCubemap and hipArrayTextureGather.
};

// Another format for an image or a mipmap, or some of its levels and layers.
struct ImageView {
  uint32_t format;                // A hipResourceViewFormat.
  uint64_t width, height, depth;  // As in the image's shape.
  uint32_t firstLevel, lastLevel, firstLayer, lastLayer;
};

struct TextureSource {
  uint32_t type;                     // A hipResourceType.
  uint64_t resource;                 // An Image*, a Mipmap* or an address.
  TexelFormat texel;                 // The rest is for addresses only.
  uint64_t width, height, rowPitch;  // `width` counts texels.
  std::optional<ImageView> view;
};

struct Sampler {
  uint32_t addressMode[3];
  uint32_t filterMode, mipmapFilterMode;
  uint32_t flags;  // HIP_TRSF_READ_AS_INTEGER, HIP_TRSF_NORMALIZED_COORDINATES and HIP_TRSF_SRGB.
  uint32_t maxAnisotropy;
  float levelBias, minLevel, maxLevel;
  float borderColor[4];
};

class ImageEngine {
 public:
  virtual Image* createImage(int device, const ImageShape& shape) = 0;
  virtual Mipmap* createMipmap(int device, const ImageShape& shape, uint32_t levels) = 0;
  // The mipmap owns its levels.
  virtual Image* levelOf(int device, Mipmap* mipmap, uint32_t level) = 0;

  // These two give the handle that the primitives of texture_primitives.h take.
  virtual uint64_t createTexture(int device, const TextureSource& source, const Sampler& sampler) = 0;
  virtual uint64_t createSurface(int device, Image* image) = 0;

  // No queued work uses the object any longer.
  virtual void destroyImage(int device, Image* image) = 0;
  virtual void destroyMipmap(int device, Mipmap* mipmap) = 0;
  virtual void destroyTexture(int device, uint64_t texture) = 0;
  virtual void destroySurface(int device, uint64_t surface) = 0;

 protected:
  ~ImageEngine() = default;
};

}  // namespace rosehip
