// Arrays, textures and surfaces. An Image* is a CUarray, and a Mipmap* a CUmipmappedArray.
#pragma once
#include "../engine/image_engine.h"
#include "device.h"

namespace rosehip::cuda {

class CudaImages final : public ImageEngine {
 public:
  explicit CudaImages(const Devices& devices) : devices_(devices) {}

  Image* createImage(int device, const ImageShape& shape) override;
  Mipmap* createMipmap(int device, const ImageShape& shape, uint32_t levels) override;
  Image* levelOf(int device, Mipmap* mipmap, uint32_t level) override;
  uint64_t createTexture(int device, const TextureSource& source, const Sampler& sampler) override;
  uint64_t createSurface(int device, Image* image) override;
  void destroyImage(int device, Image* image) override;
  void destroyMipmap(int device, Mipmap* mipmap) override;
  void destroyTexture(int device, uint64_t texture) override;
  void destroySurface(int device, uint64_t surface) override;

 private:
  const Devices& devices_;
};

}  // namespace rosehip::cuda
