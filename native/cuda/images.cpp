// HIP took the values of its formats, modes and flags from CUDA, so they pass through.
#include "images.h"

#include <hip/hip_runtime_api.h>

#include <algorithm>

namespace rosehip::cuda {

namespace {

// The hardware reads the low half of a handle. This bit is for src/compiler/ptx/textures.ts.
constexpr uint64_t kLinearMark = uint64_t{1} << 32;

api::ArrayShape describe(const ImageShape& shape) {
  return {shape.width, shape.height, shape.depth, shape.texel.format, shape.texel.channels, shape.flags};
}

uint64_t bytesOf(TexelFormat texel) {
  switch (texel.format) {
    case HIP_AD_FORMAT_UNSIGNED_INT8:
    case HIP_AD_FORMAT_SIGNED_INT8:
      return texel.channels;
    case HIP_AD_FORMAT_UNSIGNED_INT16:
    case HIP_AD_FORMAT_SIGNED_INT16:
    case HIP_AD_FORMAT_HALF:
      return 2 * texel.channels;
    default:
      return 4 * texel.channels;
  }
}

api::TextureSource describe(const TextureSource& source) {
  api::TextureSource described{};
  described.type = source.type;
  described.resource = source.resource;
  if (source.type != api::kLinearSource && source.type != api::kPitchedSource) return described;

  described.format = source.texel.format;
  described.channels = source.texel.channels;
  if (source.type == api::kLinearSource) {
    described.width = source.width * bytesOf(source.texel);
  } else {
    described.width = source.width;
    described.height = source.height;
    described.pitch = source.rowPitch;
  }
  return described;
}

api::TextureView describe(const ImageView& view) {
  return {view.format,    view.width,      view.height,    view.depth, view.firstLevel,
          view.lastLevel, view.firstLayer, view.lastLayer, {}};
}

api::Sampler describe(const Sampler& sampler) {
  api::Sampler described{};
  std::ranges::copy(sampler.addressMode, described.addressMode);
  std::ranges::copy(sampler.borderColor, described.borderColor);
  described.filterMode = sampler.filterMode;
  described.mipmapFilterMode = sampler.mipmapFilterMode;
  described.flags = sampler.flags | api::kExactTrilinear;
  described.maxAnisotropy = sampler.maxAnisotropy;
  described.levelBias = sampler.levelBias;
  described.minLevel = sampler.minLevel;
  described.maxLevel = sampler.maxLevel;
  return described;
}

}  // namespace

Image* CudaImages::createImage(int device, const ImageShape& shape) {
  devices_[device]->makeCurrent();
  const api::ArrayShape described = describe(shape);
  api::Array array = nullptr;
  driver().createArray(&array, &described);
  return reinterpret_cast<Image*>(array);
}

Mipmap* CudaImages::createMipmap(int device, const ImageShape& shape, uint32_t levels) {
  devices_[device]->makeCurrent();
  const api::ArrayShape described = describe(shape);
  api::MipmappedArray mipmap = nullptr;
  driver().createMipmap(&mipmap, &described, levels);
  return reinterpret_cast<Mipmap*>(mipmap);
}

Image* CudaImages::levelOf(int device, Mipmap* mipmap, uint32_t level) {
  devices_[device]->makeCurrent();
  api::Array array = nullptr;
  driver().mipmapLevel(&array, reinterpret_cast<api::MipmappedArray>(mipmap), level);
  return reinterpret_cast<Image*>(array);
}

uint64_t CudaImages::createTexture(int device, const TextureSource& source, const Sampler& sampler) {
  devices_[device]->makeCurrent();
  const api::TextureSource describedSource = describe(source);
  const api::Sampler describedSampler = describe(sampler);
  const api::TextureView view = describe(source.view.value_or(ImageView{}));
  uint64_t texture = 0;
  driver().createTexture(&texture, &describedSource, &describedSampler, source.view ? &view : nullptr);
  return source.type == api::kLinearSource ? texture | kLinearMark : texture;
}

uint64_t CudaImages::createSurface(int device, Image* image) {
  devices_[device]->makeCurrent();
  api::TextureSource source{};
  source.type = api::kArraySource;
  source.resource = reinterpret_cast<uint64_t>(image);
  uint64_t surface = 0;
  driver().createSurface(&surface, &source);
  return surface;
}

// These four fail only after a fault, which ends the device's use anyway.

void CudaImages::destroyImage(int device, Image* image) {
  devices_[device]->makeCurrent();
  driver().destroyArray.attempt(reinterpret_cast<api::Array>(image));
}

void CudaImages::destroyMipmap(int device, Mipmap* mipmap) {
  devices_[device]->makeCurrent();
  driver().destroyMipmap.attempt(reinterpret_cast<api::MipmappedArray>(mipmap));
}

void CudaImages::destroyTexture(int device, uint64_t texture) {
  devices_[device]->makeCurrent();
  driver().destroyTexture.attempt(texture & ~kLinearMark);
}

void CudaImages::destroySurface(int device, uint64_t surface) {
  devices_[device]->makeCurrent();
  driver().destroySurface.attempt(surface);
}

}  // namespace rosehip::cuda
