// What a texture object holds, and how software reads a texel of each format.
#pragma once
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

template <class To, class From> __ROSEHIP_DEVICE To bitsAs(From value) { return __builtin_bit_cast(To, value); }

__ROSEHIP_DEVICE unsigned widenHalf(unsigned half) {
  const unsigned magnitude = (half & 0x7fff) << 13;
  const float rebias = bitsAs<float>(239u << 23);
  const unsigned finite = bitsAs<unsigned>(bitsAs<float>(magnitude) * rebias);
  return (half & 0x8000) << 16 | (magnitude >= 0x1f << 23 ? magnitude | 0xff << 23 : finite);
}

// How a texture stores its texels. Made from constants, it leaves only the code for that format.
struct Format {
  int encoding, texelBytes;
  float unit;
  const float* srgbToLinear;

  static __ROSEHIP_DEVICE Format of(const Texture& texture) {
    return {texture.encoding, texture.levels->texelBytes, texture.unit, texture.srgbToLinear};
  }

  __ROSEHIP_DEVICE bool operator==(const Format& other) const {
    return (encoding == other.encoding) & (texelBytes == other.texelBytes) & (unit == other.unit) &
           (srgbToLinear == other.srgbToLinear);
  }

  // Gives each channel a word, which is zero if the texel lacks it. Integers that read as fractions
  // become floats that `finish` has yet to divide.
  template <int Channels, class Index> __ROSEHIP_DEVICE Words read(const char* data, Index index) const {
    const Words stored = load<Channels>(data, index);
    if (encoding == kWord) return stored;
    Words words = unpack<Channels>(stored);
    if (encoding == kHalf) {
#pragma unroll
      for (int channel = 0; channel < Channels; channel++) words.word[channel] = widenHalf(words.word[channel]);
    }
    return unit == 0 ? words : toFloats<Channels>(words);
  }

  // Ends the reading of a texel, or of a weighted sum of them.
  template <int Channels> __ROSEHIP_DEVICE Words finish(Words words) const {
    if (unit == 0) return words;
#pragma unroll
    for (int channel = 0; channel < Channels; channel++) {
      const float divisor = srgbToLinear && channel < 3 ? 1 : unit;
      words.word[channel] = bitsAs<unsigned>(bitsAs<float>(words.word[channel]) / divisor);
    }
    return words;
  }

 private:
  // Each size has a constant stride of its own, so that neighbouring texels make one vector access.
  template <int Channels, class Index> __ROSEHIP_DEVICE Words load(const char* data, Index index) const {
    const unsigned* words = reinterpret_cast<const unsigned*>(data);
    if (texelBytes == 4) return {{words[index]}};
    if (texelBytes == 1) return {{reinterpret_cast<const unsigned char*>(data)[index]}};
    if (texelBytes == 2) return {{reinterpret_cast<const unsigned short*>(data)[index]}};
    const long long wide = index;
    if (Channels == 1) return {{words[wide * (texelBytes / 4)]}};
    if (texelBytes == 8) return {{words[2 * wide], words[2 * wide + 1]}};
    const unsigned* four = words + 4 * wide;
    return {{four[0], four[1], Channels > 2 ? four[2] : 0, Channels > 2 ? four[3] : 0}};
  }

  __ROSEHIP_DEVICE bool isSigned() const { return encoding == kSigned8 || encoding == kSigned16; }

  template <int Channels> __ROSEHIP_DEVICE Words unpack(const Words& stored) const {
    const int bits = encoding <= kSigned8 ? 8 : 16;
    const unsigned kept = isSigned() ? ~0u : (1u << bits) - 1, low = stored.word[0], high = stored.word[1];
    Words words = {};
#pragma unroll
    for (int channel = 0; channel < Channels; channel++) {
      const int atTop = (channel >= 2 && bits == 16 ? high : low) << (-(channel + 1) * bits & 31);
      words.word[channel] = atTop >> (32 - bits) & kept;
    }
    return words;
  }

  template <int Channels> __ROSEHIP_DEVICE Words toFloats(const Words& integers) const {
    Words words = {};
#pragma unroll
    for (int channel = 0; channel < Channels; channel++) {
      const int value = integers.word[channel], least = -static_cast<int>(unit);
      words.word[channel] = bitsAs<unsigned>(static_cast<float>(value < least ? least : value));
    }
    if (!srgbToLinear) return words;
#pragma unroll
    for (int channel = 0; channel < (Channels < 3 ? Channels : 3); channel++) {
      words.word[channel] = bitsAs<unsigned>(srgbToLinear[integers.word[channel]]);
    }
    return words;
  }
};

template <int Channels, class Index>
__ROSEHIP_DEVICE Words readTexel(const Texture& texture, const char* data, Index index) {
  const Format format = Format::of(texture);
  Words words = format.finish<Channels>(format.read<Channels>(data, index));
  if (texture.channels < 4) words.word[3] = texture.one;
  return words;
}

}  // namespace image
}  // namespace __rosehip
