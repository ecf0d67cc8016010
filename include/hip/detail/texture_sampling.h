// Texture sampling in software, for devices with no texture units. All that a texture object says is
// the same for every lane, so the branches on it cost little in vector code.
#pragma once
#include <hip/detail/texel_formats.h>
#include <hip/detail/texture_primitives.h>

namespace __rosehip {
namespace image {

// A point in a texture. A coordinate that its geometry lacks is zero.
struct Point {
  float at[3];
  int layer;
};

__ROSEHIP_DEVICE int clamp(int value, int most) { return value < 0 ? 0 : value > most ? most : value; }

// NaN gives `least`.
__ROSEHIP_DEVICE float clamp(float value, float least, float most) {
  return value > most ? most : value > least ? value : least;
}

// Along one axis, the texel that a coordinate falls in and the next, which only linear filtering uses.
struct Span {
  unsigned index[2];
  bool isBorder[2];
  float weight[2];  // Zero for the border.

  static __ROSEHIP_DEVICE Span around(float at, int size, int mode, bool isNormalized, bool isLinear) {
    const bool mirrors = mode == hipAddressModeMirror, repeats = mirrors || mode == hipAddressModeWrap;
    if (repeats) at -= (mirrors ? 2.0f : 1.0f) * floorf(at * (mirrors ? 0.5f : 1.0f));
    at = clamp(at * (isNormalized ? size : 1), -1, 2.0f * size + 1);
    // Hardware keeps eight bits of the fraction.
    const int fixed = static_cast<int>(floorf(isLinear ? at * 256 - 127.5f : at));
    const int first = isLinear ? fixed >> 8 : fixed;
    int indices[2] = {first, isLinear ? first + 1 : first};
    if (repeats) {
#pragma unroll
      for (int& index : indices) {
        const int wrapped = index < 0 ? index + size : index >= size ? index - size : index;
        index = !mirrors ? wrapped : index >= size ? 2 * size - 1 - index : index;
      }
    }
    const float fraction = (fixed & 255) / 256.0f;
    Span span;
#pragma unroll
    for (int step = 0; step < 2; step++) {
      const int inside = clamp(indices[step], size - 1);
      span.index[step] = inside;
      span.isBorder[step] = mode == hipAddressModeBorder && inside != indices[step];
      span.weight[step] = span.isBorder[step] ? 0 : step ? fraction : 1 - fraction;
    }
    return span;
  }
};

// Adds a weighted texel to a sum. One of no weight is left out, since it may be infinite.
template <int Channels> __ROSEHIP_DEVICE void accumulate(Words& sum, const Words& texel, float weight) {
#pragma unroll
  for (int channel = 0; channel < Channels; channel++) {
    const unsigned word = texel.word[channel];
    const float total = bitsAs<float>(sum.word[channel]) + weight * bitsAs<float>(weight == 0 ? 0 : word);
    sum.word[channel] = bitsAs<unsigned>(total);
  }
}

// The texels around a point in one level, along its first `Axes` axes. Each bit of a `corner` chooses
// the next texel along an axis.
template <int Axes> class Footprint {
 public:
  __ROSEHIP_DEVICE Footprint(const Texture& texture, const Level& level, const Point& point, bool isLinear)
      : texture_(texture), layer_(level.data) {
    if (Axes < 3) layer_ += clamp(point.layer, level.size[2] - 1) * level.slicePitch;
    const int shift = __builtin_ctz(texture.levels->texelBytes);
#pragma unroll
    for (int axis = 0; axis < Axes; axis++) {
      strides_[axis] = axis == 0 ? 1 : (axis == 1 ? level.rowPitch : level.slicePitch) >> shift;
      spans_[axis] =
          Span::around(point.at[axis], level.size[axis], texture.addressMode[axis], texture.isNormalized, isLinear);
    }
  }

  template <int Channels> __ROSEHIP_DEVICE Words read(int corner) const {
    bool isBorder = false;
#pragma unroll
    for (int axis = 0; axis < Axes; axis++) isBorder |= pick(spans_[axis].isBorder, corner, axis);
    Words words = readTexel<Channels>(texture_, layer_, index<long long>(corner));
#pragma unroll
    for (int channel = 0; channel < Channels; channel++) {
      const unsigned word = words.word[channel], border = texture_.border[channel];
      words.word[channel] = isBorder ? border : word;
    }
    return words;
  }

  template <int Channels> __ROSEHIP_DEVICE Words blend() const {
    float inside = 1;
#pragma unroll
    for (int axis = 0; axis < Axes; axis++) inside *= spans_[axis].weight[0] + spans_[axis].weight[1];
    Words sum = Format::of(texture_).finish<Channels>(sumInside<Channels>());
    if (texture_.channels < 4) sum.word[3] = bitsAs<unsigned>(inside);
    const unsigned* border = texture_.border;
    accumulate<Channels>(sum, {{border[0], border[1], border[2], border[3]}}, 1 - inside);
    return sum;
  }

 private:
  static constexpr int corners = 1 << Axes;

  template <class T> static __ROSEHIP_DEVICE T pick(const T (&pair)[2], int corner, int axis) {
    const T own = pair[0], next = pair[1];
    return corner >> axis & 1 ? next : own;
  }

  template <class Index> __ROSEHIP_DEVICE Index index(int corner) const {
    Index sum = 0;
#pragma unroll
    for (int axis = 0; axis < Axes; axis++) {
      sum += Index(pick(spans_[axis].index, corner, axis)) * Index(strides_[axis]);
    }
    return sum;
  }

  template <int Channels, class Index> __ROSEHIP_DEVICE void add(Words& sum, const Format& format, int corner) const {
    float weight = 1;
#pragma unroll
    for (int axis = 0; axis < Axes; axis++) weight *= pick(spans_[axis].weight, corner, axis);
    accumulate<Channels>(sum, format.read<Channels>(layer_, index<Index>(corner)), weight);
  }

  template <int Channels> __ROSEHIP_DEVICE Words sumUnrolled(const Format& format) const {
    Words sum = {};
#pragma unroll
    for (int corner = 0; corner < corners; corner++) add<Channels, int>(sum, format, corner);
    return sum;
  }

  // The two commonest formats get code of their own, with 32-bit indices. A loop keeps that of the others small.
  template <int Channels> __ROSEHIP_DEVICE Words sumInside() const {
    const Format format = Format::of(texture_);
    const Format floats = {kWord, 4 * Channels, 0, nullptr}, bytes = {kUnsigned8, Channels, 255, nullptr};
    const Level& largest = *texture_.levels;
    const bool isSmall = largest.rowPitch * largest.size[1] * (Axes == 3 ? largest.size[2] : 1) <= 1u << 31;
    if (isSmall & (format == floats)) return sumUnrolled<Channels>(floats);
    if (isSmall & (format == bytes)) return sumUnrolled<Channels>(bytes);
    Words sum = {};
#pragma nounroll
    for (int corner = 0; corner < corners; corner++) add<Channels, long long>(sum, format, corner);
    return sum;
  }

  const Texture& texture_;
  const char* layer_;
  unsigned strides_[Axes];  // In texels.
  Span spans_[Axes];
};

// Only floats are filtered.
template <int Axes, int Channels, bool IsFloat>
__ROSEHIP_DEVICE Words sampleLevel(const Texture& texture, const Level& level, const Point& point) {
  if (IsFloat && texture.isLinear) return Footprint<Axes>(texture, level, point, true).template blend<Channels>();
  return Footprint<Axes>(texture, level, point, false).template read<Channels>(0);
}

template <int Axes, int Channels, bool IsFloat>
__ROSEHIP_DEVICE Words sampleMipmap(const Texture& texture, const Point& point, float level) {
  const int last = texture.levelCount - 1;
  level = clamp(clamp(level + texture.levelBias, texture.minLevel, texture.maxLevel), 0, last);
  const bool blends = IsFloat && texture.blendsLevels;
  const int first = static_cast<int>(blends ? level : level + 0.5f);
  Words sum = {};
#pragma nounroll
  for (int step = 0; step < 2; step++) {
    const Level& chosen = texture.levels[clamp(first + step, last)];
    Point scaled = point;
    if (!texture.isNormalized) {  // Such coordinates count the texels of the first level.
#pragma unroll
      for (int axis = 0; axis < Axes; axis++) scaled.at[axis] *= float(chosen.size[axis]) / texture.levels->size[axis];
    }
    const Words texel = sampleLevel<Axes, Channels, IsFloat>(texture, chosen, scaled);
    if (!blends) return texel;
    accumulate<Channels>(sum, texel, step ? level - first : 1 - (level - first));
  }
  return sum;
}

// The level at which the longer of two gradients spans one texel.
template <int Axes> __ROSEHIP_DEVICE float levelOf(const Texture& texture, const Point& byX, const Point& byY) {
  float squareX = 0, squareY = 0;
#pragma unroll
  for (int axis = 0; axis < Axes; axis++) {
    const float size = texture.isNormalized ? texture.levels->size[axis] : 1;
    squareX += byX.at[axis] * size * (byX.at[axis] * size);
    squareY += byY.at[axis] * size * (byY.at[axis] * size);
  }
  return log2f(squareX > squareY ? squareX : squareY) / 2;
}

// The face of a cube that a direction points at, in the order +x, -x, +y, -y, +z, -z.
struct CubeFace {
  int axis;
  float major;

  __ROSEHIP_DEVICE explicit CubeFace(const Point& direction) {
    const float x = fabsf(direction.at[0]), y = fabsf(direction.at[1]), z = fabsf(direction.at[2]);
    axis = x > y && x > z ? 0 : y > z ? 1 : 2;
    major = along(direction);
  }

  __ROSEHIP_DEVICE float along(const Point& vector) const {
    return axis == 0 ? vector.at[0] : axis == 1 ? vector.at[1] : vector.at[2];
  }

  // A vector's part in the face's plane, in widths of the face.
  __ROSEHIP_DEVICE Point across(const Point& vector) const {
    const float x = vector.at[0], y = vector.at[1], z = vector.at[2];
    const float sign = major < 0 ? -1 : 1;
    const float s = axis == 0 ? -sign * z : axis == 1 ? x : sign * x;
    const float t = axis == 1 ? sign * z : -y;
    return {{s / (2 * sign * major), t / (2 * sign * major), 0}, 0};
  }

  __ROSEHIP_DEVICE Point project(const Point& direction) const {
    const Point offset = across(direction);
    return {{offset.at[0] + 0.5f, offset.at[1] + 0.5f, 0}, 6 * direction.layer + 2 * axis + (major < 0)};
  }

  // How the projected point moves as the direction changes.
  __ROSEHIP_DEVICE Point projectChange(const Point& direction, const Point& change) const {
    const Point offset = across(direction), moved = across(change);
    const float growth = along(change) / major;
    return {{moved.at[0] - offset.at[0] * growth, moved.at[1] - offset.at[1] * growth, 0}, 0};
  }
};

// Outside the texture the result is zero.
template <int Channels> __ROSEHIP_DEVICE Words fetch(const Texture& texture, int x) {
  const Level& level = *texture.levels;
  if (x < 0 || x >= level.size[0]) return {};
  return readTexel<Channels>(texture, level.data, x);
}

__ROSEHIP_DEVICE unsigned channelOf(const Words& texel, int channel) {
  const unsigned x = texel.word[0], y = texel.word[1], z = texel.word[2], w = texel.word[3];
  return channel == 0 ? x : channel == 1 ? y : channel == 2 ? z : w;
}

// One channel of the four texels that linear filtering would blend, anticlockwise from (0, 1).
__ROSEHIP_DEVICE Words gather(const Texture& texture, const Point& point, int channel) {
  const Footprint<2> around(texture, *texture.levels, point, true);
  return {{channelOf(around.read<4>(2), channel), channelOf(around.read<4>(3), channel),
           channelOf(around.read<4>(1), channel), channelOf(around.read<4>(0), channel)}};
}

}  // namespace image
}  // namespace __rosehip
