// An engine's memory and texture units, for src/runtime/memory/engine.ts.
#include "bindings.h"
#include "engine/image_engine.h"
#include "engine/memory_engine.h"

namespace rosehip::host {

template <>
ImageEngine& receiver<ImageEngine>() {
  return *engine().memory().images();
}

template <>
struct Convert<MemoryUsage> {
  static JSValue to(MemoryUsage usage) { return toJs(std::tuple(usage.freeBytes, usage.totalBytes)); }
};

template <>
struct Convert<MemoryRange> {
  static JSValue to(MemoryRange range) { return toJs(std::tuple(range.address, range.bytes)); }
};

template <>
struct Convert<TexelFormat> {
  static TexelFormat from(JSValueConst texel) {
    return {field<"format", uint32_t>(texel), field<"channels", uint32_t>(texel)};
  }
};

template <>
struct Convert<ImageShape> {
  static ImageShape from(JSValueConst shape) {
    return {field<"width">(shape), field<"height">(shape), field<"depth">(shape), field<"texel", TexelFormat>(shape),
            field<"flags", uint32_t>(shape)};
  }
};

template <>
struct Convert<ImageView> {
  static ImageView from(JSValueConst view) {
    return {field<"format", uint32_t>(view),     field<"width">(view),
            field<"height">(view),               field<"depth">(view),
            field<"firstLevel", uint32_t>(view), field<"lastLevel", uint32_t>(view),
            field<"firstLayer", uint32_t>(view), field<"lastLayer", uint32_t>(view)};
  }
};

template <>
struct Convert<TextureSource> {
  static TextureSource from(JSValueConst source) {
    return {field<"type", uint32_t>(source), field<"resource">(source), field<"texel", TexelFormat>(source),
            field<"width">(source),          field<"height">(source),   field<"rowPitch">(source),
            field<"view", std::optional<ImageView>>(source)};
  }
};

template <>
struct Convert<Sampler> {
  static Sampler from(JSValueConst sampler) {
    const auto modes = field<"addressMode", std::vector<uint32_t>>(sampler);
    const auto border = field<"borderColor", std::vector<float>>(sampler);
    return {.addressMode = {modes.at(0), modes.at(1), modes.at(2)},
            .filterMode = field<"filterMode", uint32_t>(sampler),
            .mipmapFilterMode = field<"mipmapFilterMode", uint32_t>(sampler),
            .flags = field<"flags", uint32_t>(sampler),
            .maxAnisotropy = field<"maxAnisotropy", uint32_t>(sampler),
            .levelBias = field<"mipmapLevelBias", float>(sampler),
            .minLevel = field<"minMipmapLevelClamp", float>(sampler),
            .maxLevel = field<"maxMipmapLevelClamp", float>(sampler),
            .borderColor = {border.at(0), border.at(1), border.at(2), border.at(3)}};
  }
};

namespace {

bool hasTextureUnits() { return engine().memory().images() != nullptr; }

const Bindings kMemory{"engine.memory",
                       {
                           blocking<&MemoryEngine::usage>("usage"),
                           blocking<&MemoryEngine::allocate>("allocate"),
                           blocking<&MemoryEngine::release>("release"),
                           blocking<&MemoryEngine::pin>("pin"),
                           blocking<&MemoryEngine::unpin>("unpin"),
                           blocking<&MemoryEngine::canAccessPeer>("canAccessPeer"),
                           blocking<&MemoryEngine::setPeerAccess>("setPeerAccess"),
                           blocking<&MemoryEngine::advise>("advise"),
                           blocking<&MemoryEngine::exportAllocation>("exportAllocation"),
                           blocking<&MemoryEngine::openAllocation>("openAllocation"),
                           blocking<&MemoryEngine::closeAllocation>("closeAllocation"),
                           blocking<&MemoryEngine::granularity>("granularity"),
                           blocking<&MemoryEngine::reserve>("reserve"),
                           blocking<&MemoryEngine::unreserve>("unreserve"),
                           blocking<&MemoryEngine::createBacking>("createBacking"),
                           blocking<&MemoryEngine::releaseBacking>("releaseBacking"),
                           blocking<&MemoryEngine::exportBacking>("exportBacking"),
                           blocking<&MemoryEngine::importBacking>("importBacking"),
                           blocking<&MemoryEngine::map>("map"),
                           blocking<&MemoryEngine::unmap>("unmap"),
                           blocking<&MemoryEngine::setAccess>("setAccess"),
                       }};

const Bindings kImages{"engine.images",
                       {
                           quick<&hasTextureUnits>("hasTextureUnits"),
                           blocking<&ImageEngine::createImage>("createImage"),
                           blocking<&ImageEngine::createMipmap>("createMipmap"),
                           blocking<&ImageEngine::levelOf>("levelOf"),
                           blocking<&ImageEngine::createTexture>("createTexture"),
                           blocking<&ImageEngine::createSurface>("createSurface"),
                           blocking<&ImageEngine::destroyImage>("destroyImage"),
                           blocking<&ImageEngine::destroyMipmap>("destroyMipmap"),
                           blocking<&ImageEngine::destroyTexture>("destroyTexture"),
                           blocking<&ImageEngine::destroySurface>("destroySurface"),
                       }};

}  // namespace
}  // namespace rosehip::host
