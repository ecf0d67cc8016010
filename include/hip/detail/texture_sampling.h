// Texture sampling in software, for devices with no texture units. All that a texture object says is
// the same for every lane, so the branches on it cost little in vector code.
#pragma once
#include <hip/detail/texture_primitives.h>
#include <hip/texture_types.h>

namespace __rosehip {
namespace image {

// What a texture or surface object points at. src/runtime/texture/descriptor.ts writes these, and
// stored executables read them, so the layouts never change.
struct Level {
  char* data;
  unsigned long long rowPitch, slicePitch;
  int size[3];  // None is zero. The last counts layers where there are any.
  int texelBytes;
};

enum Encoding { kUnsigned8, kSigned8, kUnsigned16, kSigned16, kWord, kHalf };

struct Texture {
  const Level* levels;
  const float* srgbToLinear;  // By byte value, or null.
  int levelCount;
  int encoding, channels;
  float unit;  // The integer that reads as 1.0, or 0 if channels are read as they are.
  int isNormalized, isLinear, blendsLevels;
  int addressMode[3];
  float levelBias, minLevel, maxLevel;
  unsigned border[4];
  unsigned one;  // What a texel without alpha gives for it.
};

// The channels of a texel as 32-bit floats or integers.
struct Words {
  unsigned word[4];
};

// A point in a texture. A coordinate that its geometry lacks is zero.
struct Point {
  float at[3];
  int layer;
};

template <class To, class From> __ROSEHIP_DEVICE To bitsAs(From value) { return __builtin_bit_cast(To, value); }

__ROSEHIP_DEVICE int clamp(int value, int most) { return value < 0 ? 0 : value > most ? most : value; }

// NaN gives `least`.
__ROSEHIP_DEVICE float clamp(float value, float least, float most) {
  return value > most ? most : value > least ? value : least;
}

__ROSEHIP_DEVICE unsigned widenHalf(unsigned half) {
  const unsigned magnitude = (half & 0x7fff) << 13;
  const float rebias = bitsAs<float>(239u << 23);
  const unsigned finite = bitsAs<unsigned>(bitsAs<float>(magnitude) * rebias);
  return (half & 0x8000) << 16 | (magnitude >= 0x1f << 23 ? magnitude | 0xff << 23 : finite);
}

__ROSEHIP_DEVICE unsigned loadChannel(int encoding, const char* texel, int channel) {
  if (encoding == kWord) return reinterpret_cast<const unsigned*>(texel)[channel];
  if (encoding <= kSigned8) {
    const unsigned char byte = texel[channel];
    return encoding == kSigned8 ? static_cast<signed char>(byte) : byte;
  }
  const unsigned short pair = reinterpret_cast<const unsigned short*>(texel)[channel];
  if (encoding == kHalf) return widenHalf(pair);
  return encoding == kSigned16 ? static_cast<short>(pair) : pair;
}

__ROSEHIP_DEVICE unsigned readChannel(const Texture& texture, const char* texel, int channel) {
  if (channel >= texture.channels) return channel == 3 ? texture.one : 0;
  const unsigned word = loadChannel(texture.encoding, texel, channel);
  if (texture.unit == 0) return word;
  if (texture.srgbToLinear && channel < 3) return bitsAs<unsigned>(texture.srgbToLinear[word]);
  const float fraction = static_cast<int>(word) / texture.unit;
  return bitsAs<unsigned>(fraction < -1 ? -1.0f : fraction);
}

// Where a coordinate falls along one axis: a texel, and for linear filtering the weight of the next.
struct Position {
  int index;
  float nextWeight;
};

__ROSEHIP_DEVICE Position locate(const Texture& texture, int mode, float at, int size, bool isLinear) {
  if (mode == hipAddressModeWrap) at -= floorf(at);
  if (mode == hipAddressModeMirror) at -= 2 * floorf(at / 2);
  if (texture.isNormalized) at *= size;
  at = clamp(at, -1, 2.0f * size + 1);
  if (!isLinear) return {static_cast<int>(floorf(at)), 0};
  // Hardware keeps eight bits of the fraction.
  const float rounded = floorf((at - 0.5f) * 256 + 0.5f) / 256;
  const float index = floorf(rounded);
  return {static_cast<int>(index), rounded - index};
}

// Takes an index that `locate` gave, or the next. The result may still be outside, where it clamps.
__ROSEHIP_DEVICE int repeat(int mode, int index, int size) {
  if (mode == hipAddressModeWrap) return index < 0 ? index + size : index >= size ? index - size : index;
  if (mode == hipAddressModeMirror && index >= size) return 2 * size - 1 - index;
  return index;
}

// The texels around a point in one level, along its first `Axes` axes.
template <int Axes> struct Footprint {
  const Texture& texture;
  const char* layerData;
  // Along each axis, for a texel and the next.
  unsigned long long offset[Axes][2];
  bool isOutside[Axes][2];
  float nextWeight[Axes];

  __ROSEHIP_DEVICE Footprint(const Texture& texture, const Level& level, const Point& point, bool isLinear)
      : texture(texture), layerData(level.data) {
    if (Axes < 3) layerData += clamp(point.layer, level.size[2] - 1) * level.slicePitch;
#pragma unroll
    for (int axis = 0; axis < Axes; axis++) {
      const int mode = texture.addressMode[axis], size = level.size[axis];
      const unsigned long long stride = axis == 0 ? level.texelBytes : axis == 1 ? level.rowPitch : level.slicePitch;
      const Position position = locate(texture, mode, point.at[axis], size, isLinear);
      nextWeight[axis] = position.nextWeight;
#pragma unroll
      for (int step = 0; step < 2; step++) {
        const int index = repeat(mode, position.index + step, size);
        const unsigned inside = clamp(index, size - 1);
        isOutside[axis][step] = mode == hipAddressModeBorder && static_cast<int>(inside) != index;
        // Only a slice can be over 4 GiB, and a narrow product is far cheaper in vector code.
        offset[axis][step] = inside * (axis < 2 ? stride & 0xffffffff : stride);
      }
    }
  }

  // Each bit of `corner` chooses the next texel along an axis.
  __ROSEHIP_DEVICE float weight(int corner) const {
    float product = 1;
#pragma unroll
    for (int axis = 0; axis < Axes; axis++) {
      product *= corner >> axis & 1 ? nextWeight[axis] : 1 - nextWeight[axis];
    }
    return product;
  }

  template <int Channels> __ROSEHIP_DEVICE Words read(int corner, int firstChannel = 0) const {
    const char* texel = layerData;
    bool isBorder = false;
#pragma unroll
    for (int axis = 0; axis < Axes; axis++) {
      const unsigned long long own = offset[axis][0], next = offset[axis][1];
      const bool ownIsOutside = isOutside[axis][0], nextIsOutside = isOutside[axis][1];
      texel += corner >> axis & 1 ? next : own;
      isBorder |= corner >> axis & 1 ? nextIsOutside : ownIsOutside;
    }
    Words words = {};
#pragma unroll
    for (int channel = 0; channel < Channels; channel++) {
      const unsigned word = readChannel(texture, texel, firstChannel + channel);
      const unsigned border = texture.border[firstChannel + channel];
      words.word[channel] = isBorder ? border : word;
    }
    return words;
  }
};

// Adds a weighted texel to a sum. One of no weight is left out, since it may be infinite.
template <int Channels> __ROSEHIP_DEVICE void accumulate(Words& sum, const Words& texel, float weight) {
#pragma unroll
  for (int channel = 0; channel < Channels; channel++) {
    const float total = bitsAs<float>(sum.word[channel]) + weight * bitsAs<float>(texel.word[channel]);
    sum.word[channel] = weight == 0 ? sum.word[channel] : bitsAs<unsigned>(total);
  }
}

// Only floats are filtered.
template <int Axes, int Channels, bool IsFloat>
__ROSEHIP_DEVICE Words sampleLevel(const Texture& texture, const Level& level, const Point& point) {
  if (!IsFloat || !texture.isLinear) return Footprint<Axes>(texture, level, point, false).template read<Channels>(0);
  const Footprint<Axes> footprint(texture, level, point, true);
  Words sum = {};
#pragma nounroll
  for (int corner = 0; corner < 1 << Axes; corner++) {
    accumulate<Channels>(sum, footprint.template read<Channels>(corner), footprint.weight(corner));
  }
  return sum;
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
  Words words = {};
  if (x < 0 || x >= level.size[0]) return words;
#pragma unroll
  for (int channel = 0; channel < Channels; channel++) {
    words.word[channel] = readChannel(texture, level.data + static_cast<long long>(x) * level.texelBytes, channel);
  }
  return words;
}

// One channel of the four texels that linear filtering would blend, anticlockwise from (0, 1).
__ROSEHIP_DEVICE Words gather(const Texture& texture, const Point& point, int channel) {
  const Footprint<2> around(texture, *texture.levels, point, true);
  return {{around.read<1>(2, channel).word[0], around.read<1>(3, channel).word[0], around.read<1>(1, channel).word[0],
           around.read<1>(0, channel).word[0]}};
}

}  // namespace image
}  // namespace __rosehip
