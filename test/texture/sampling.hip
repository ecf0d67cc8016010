// Every geometry, address mode, filter and format, against a model of the documented sampling.
#include <hip/hip_runtime.h>

#include <array>
#include <random>

#include "../cuda/on_nvidia.h"
#include "../memory/helpers.h"

namespace {

using Colour = std::array<double, 4>;
constexpr size_t kSamples = 100;  // Whole warps, and a part of one.

struct Geometry {
  int axes;
  hipExtent extent;
  unsigned flags;

  int size(int axis) const {
    return std::max<int>(axis == 0 ? extent.width : axis == 1 ? extent.height : extent.depth, 1);
  }
  int texels() const { return size(0) * size(1) * size(2); }
};

constexpr Geometry kLine = {1, {5, 0, 0}, 0}, kLines = {1, {5, 0, 3}, hipArrayLayered};
constexpr Geometry kSheet = {2, {5, 3, 0}, 0}, kSheets = {2, {5, 3, 2}, hipArrayLayered};
constexpr Geometry kVolume = {3, {5, 3, 4}, 0};

std::mt19937 generator(5);
int randomBelow(int limit) { return generator() % limit; }

// Random texels, and what each reads as.
struct Picture {
  Geometry geometry;
  hipChannelFormatDesc channels;
  std::vector<char> bytes;
  std::vector<Colour> colours;
  bool isFloat;

  void copyTo(hipArray_t array) {
    hipMemcpy3DParms copy = {};
    copy.extent = make_hipExtent(geometry.size(0), geometry.size(1), geometry.size(2));
    const size_t pitch = bytes.size() / geometry.texels() * geometry.size(0);
    copy.srcPtr = make_hipPitchedPtr(bytes.data(), pitch, geometry.size(0), geometry.size(1));
    copy.dstArray = array;
    copy.kind = hipMemcpyHostToDevice;
    HIP_OK(hipMemcpy3D(&copy));
  }

  hipArray_t toArray() {
    hipArray_t array;
    HIP_OK(hipMalloc3DArray(&array, &channels, geometry.extent, geometry.flags));
    copyTo(array);
    return array;
  }
};

template <class Channel> Picture pictureOf(Geometry geometry, int channels, bool asFractions = true) {
  constexpr bool isFloat = !std::is_integral_v<Channel>;
  const auto bits = [=](int channel) { return channel < channels ? 8 * int{sizeof(Channel)} : 0; };
  const auto integerKind = std::is_signed_v<Channel> ? hipChannelFormatKindSigned : hipChannelFormatKindUnsigned;
  const auto kind = isFloat ? hipChannelFormatKindFloat : integerKind;
  Picture picture = {geometry, {bits(0), bits(1), bits(2), bits(3), kind}, {}, {}, isFloat};
  for (int texel = 0; texel < geometry.texels(); texel++) {
    Colour colour = {0, 0, 0, 1};
    for (int channel = 0; channel < channels; channel++) {
      Channel value;
      if constexpr (isFloat) {
        colour[channel] = value = (randomBelow(513) - 256) / 256.0f;
      } else {
        value = texel == 0 ? std::numeric_limits<Channel>::min() : generator();
        colour[channel] = asFractions ? std::max(-1.0, double(value) / std::numeric_limits<Channel>::max()) : value;
      }
      const char* stored = reinterpret_cast<const char*>(&value);
      picture.bytes.insert(picture.bytes.end(), stored, stored + sizeof value);
    }
    picture.colours.push_back(colour);
  }
  return picture;
}

// -1 stands for the border.
int addressOf(int index, int size, hipTextureAddressMode mode) {
  const int inTwoPeriods = (index % (2 * size) + 2 * size) % (2 * size);
  if (mode == hipAddressModeWrap) return inTwoPeriods % size;
  if (mode == hipAddressModeMirror) return std::min(inTwoPeriods, 2 * size - 1 - inTwoPeriods);
  return mode == hipAddressModeBorder && (index < 0 || index >= size) ? -1 : std::clamp(index, 0, size - 1);
}

// `point.w` is the layer.
Colour model(const Picture& picture, const hipTextureDesc& sampler, float4 point) {
  const Geometry& geometry = picture.geometry;
  const bool isLinear = sampler.filterMode == hipFilterModeLinear;
  const double coordinates[] = {point.x, point.y, point.z};
  Colour sum = {};
  for (int corner = 0; corner < (isLinear ? 1 << geometry.axes : 1); corner++) {
    int index[3] = {0, 0, static_cast<int>(point.w)};
    double weight = 1;
    for (int axis = 0; axis < geometry.axes; axis++) {
      const double at = coordinates[axis] * (sampler.normalizedCoords ? geometry.size(axis) : 1) - (isLinear ? 0.5 : 0);
      const int step = corner >> axis & 1;
      index[axis] = addressOf(std::floor(at) + step, geometry.size(axis), sampler.addressMode[axis]);
      if (isLinear) weight *= step ? at - std::floor(at) : 1 - (at - std::floor(at));
    }
    const bool isBorder = std::min({index[0], index[1], index[2]}) < 0;
    const int texel = (index[2] * geometry.size(1) + index[1]) * geometry.size(0) + index[0];
    for (int channel = 0; channel < 4; channel++) {
      sum[channel] += weight * (isBorder ? sampler.borderColor[channel] : picture.colours[texel][channel]);
    }
  }
  return sum;
}

// Odd sixteenths of a texel, so that no rounding decides a result, up to three sizes from the origin.
std::vector<float4> pointsAround(const Geometry& geometry, bool isNormalized) {
  const auto along = [&](int axis) {
    const int size = geometry.size(axis);
    return (2 * randomBelow(48 * size) - 48 * size + 1) / 16.0f / (isNormalized ? size : 1);
  };
  std::vector<float4> points(kSamples);
  for (float4& point : points) {
    point = {along(0), along(1), along(2), float(geometry.flags ? randomBelow(geometry.size(2)) : 0)};
  }
  return points;
}

template <class Read> __global__ void readAt(float4* points, hipTextureObject_t object, Read read) {
  points[threadIdx.x] = read(object, points[threadIdx.x]);
}

template <class Read, class Expect>
void compare(const std::vector<float4>& points, hipTextureObject_t object, int channels, Read read, Expect expect) {
  static const double tolerance = onNvidia() ? 2e-2 : 2e-5;  // Texture units have 8-bit weights.
  static float4* const results = deviceArray<float4>(kSamples);
  HIP_OK(hipMemcpy(results, points.data(), kSamples * sizeof(float4), hipMemcpyHostToDevice));
  // The two sizes of block take different variants in vector mode.
  readAt<<<1, 64>>>(results, object, read);
  readAt<<<1, kSamples - 64>>>(results + 64, object, read);
  const std::vector<float4> actual = download(results, kSamples);
  for (size_t i = 0; i < kSamples; i++) {
    const Colour expected = expect(points[i]), found = {actual[i].x, actual[i].y, actual[i].z, actual[i].w};
    for (int channel = 0; channel < channels; channel++) CHECK_NEAR(found[channel], expected[channel], tolerance);
  }
}

std::vector<hipTextureDesc> everySampler(int axes, bool filters) {
  const bool isOnNvidia = onNvidia();
  std::vector<hipTextureDesc> samplers;
  for (int choice = 0; choice < 4 << 2 * axes; choice++) {
    hipTextureDesc sampler = {};
    sampler.filterMode = choice & 1 ? hipFilterModeLinear : hipFilterModePoint;
    sampler.normalizedCoords = choice >> 1 & 1;
    bool isAllowed = filters || sampler.filterMode == hipFilterModePoint;
    for (int axis = 0; axis < axes; axis++) {
      const auto mode = sampler.addressMode[axis] = static_cast<hipTextureAddressMode>(choice >> (2 + 2 * axis) & 3);
      isAllowed &= sampler.normalizedCoords || mode == hipAddressModeClamp || mode == hipAddressModeBorder;
    }
    for (int channel = 0; channel < 4; channel++) {
      // Texture units hold a border in the texture's own format, and take that of integers as bits.
      sampler.borderColor[channel] = !isOnNvidia ? channel + 2 : filters ? (channel + 1) / 5.0f : 0;
    }
    if (isAllowed) samplers.push_back(sampler);
  }
  return samplers;
}

template <class Read> void sweep(Picture picture, int channels, Read read, bool asFloats = true) {
  // On NVIDIA, channels that the format lacks are all zero.
  if (onNvidia()) channels = std::min(channels, picture.channels.w ? 4 : picture.channels.y ? 2 : 1);
  hipResourceDesc resource = {};
  resource.res.array.array = picture.toArray();
  for (hipTextureDesc sampler : everySampler(picture.geometry.axes, asFloats)) {
    sampler.readMode = asFloats && !picture.isFloat ? hipReadModeNormalizedFloat : hipReadModeElementType;
    hipTextureObject_t object;
    HIP_OK(hipCreateTextureObject(&object, &resource, &sampler, nullptr));
    compare(pointsAround(picture.geometry, sampler.normalizedCoords), object, channels, read,
            [&](float4 point) { return model(picture, sampler, point); });
    HIP_OK(hipDestroyTextureObject(object));
  }
}

template <class Read> void sweepFormats(Geometry geometry, int channelsRead, Read read) {
  for (int channels : {1, 2, 4}) {
    sweep(pictureOf<float>(geometry, channels), channelsRead, read);
    sweep(pictureOf<_Float16>(geometry, channels), channelsRead, read);
    sweep(pictureOf<unsigned char>(geometry, channels), channelsRead, read);
    sweep(pictureOf<signed char>(geometry, channels), channelsRead, read);
    sweep(pictureOf<unsigned short>(geometry, channels), channelsRead, read);
    sweep(pictureOf<short>(geometry, channels), channelsRead, read);
  }
}

__device__ float4 widen(float value) { return {value, 0, 0, 0}; }
template <class Pair> __device__ float4 widen(Pair pair) { return {float(pair.x), float(pair.y), 0, 0}; }

}  // namespace

#define READ [] __device__(hipTextureObject_t object, float4 p)

CASE(lines) {
  sweepFormats(kLine, 2, READ { return widen(tex1D<float2>(object, p.x)); });
  sweepFormats(kLines, 1, READ { return widen(tex1DLayered<float>(object, p.x, p.w)); });
}

CASE(sheets) {
  sweepFormats(kSheet, 4, READ { return tex2D<float4>(object, p.x, p.y); });
  sweepFormats(kSheets, 1, READ { return widen(tex2DLayered<float>(object, p.x, p.y, p.w)); });
}

CASE(volumes) {
  sweepFormats(kVolume, 1, READ { return widen(tex3D<float>(object, p.x, p.y, p.z)); });
}

CASE(integers) {
  const auto read = READ { return widen(tex2D<int2>(object, p.x, p.y)); };
  for (int channels : {1, 2, 4}) {
    sweep(pictureOf<signed char>(kSheet, channels, false), 2, read, false);
    sweep(pictureOf<unsigned char>(kSheet, channels, false), 2, read, false);
    sweep(pictureOf<short>(kSheet, channels, false), 2, read, false);
    sweep(pictureOf<unsigned short>(kSheet, channels, false), 2, read, false);
  }
}

texture<float, hipTextureType3D> pyramid;

CASE(a_reference_to_a_mipmapped_volume_with_a_level_for_each_lane) {
  std::vector<Picture> levels;
  for (size_t side : {4, 2, 1}) levels.push_back(pictureOf<float>({3, {2 * side, side, side}, 0}, 1));
  hipMipmappedArray_t mipmap;
  HIP_OK(hipMallocMipmappedArray(&mipmap, &levels[0].channels, levels[0].geometry.extent, levels.size()));
  for (size_t level = 0; level < levels.size(); level++) {
    hipArray_t array;
    HIP_OK(hipGetMipmappedArrayLevel(&array, mipmap, level));
    levels[level].copyTo(array);
  }
  for (hipTextureDesc sampler : everySampler(3, true)) {
    if (!sampler.normalizedCoords) continue;
    std::fill_n(sampler.borderColor, 4, 0);
    std::copy_n(sampler.addressMode, 3, pyramid.addressMode);
    pyramid.normalized = true;
    pyramid.filterMode = pyramid.mipmapFilterMode = sampler.filterMode;
    pyramid.maxMipmapLevelClamp = 2;
    HIP_OK(hipBindTextureToMipmappedArray(pyramid, mipmap));
    std::vector<float4> points = pointsAround(levels[0].geometry, true);
    for (float4& point : points) point.w = (2 * randomBelow(8) + 1) / 8.0f;
    const auto expect = [&](float4 p) -> Colour {
      const auto at = [&](int level) { return model(levels[level], sampler, {p.x, p.y, p.z, 0})[0]; };
      if (sampler.filterMode == hipFilterModePoint) return {at(std::round(p.w))};
      const int finer = p.w;
      return {at(finer) + (p.w - finer) * (at(finer + 1) - at(finer))};
    };
    compare(points, nullptr, 1, READ { return widen(tex3DLod(pyramid, p.x, p.y, p.z, p.w)); }, expect);
  }
}

texture<float, hipTextureType2DLayered> stack;

CASE(a_reference_to_layers) {
  Picture picture = pictureOf<float>(kSheets, 1);
  hipTextureDesc sampler = {};
  stack.normalized = sampler.normalizedCoords = true;
  stack.filterMode = sampler.filterMode = hipFilterModeLinear;
  stack.addressMode[0] = sampler.addressMode[0] = hipAddressModeMirror;
  stack.addressMode[1] = sampler.addressMode[1] = hipAddressModeWrap;
  HIP_OK(hipBindTextureToArray(stack, picture.toArray()));
  compare(pointsAround(kSheets, true), nullptr, 1, READ { return widen(tex2DLayered(stack, p.x, p.y, p.w)); },
          [&](float4 point) { return model(picture, sampler, point); });
}

CASE(layers_of_cubes) {
  Picture picture = pictureOf<float>({2, {3, 3, 12}, hipArrayCubemap | hipArrayLayered}, 1);
  hipResourceDesc resource = {};
  resource.res.array.array = picture.toArray();
  hipTextureDesc sampler = {};
  sampler.normalizedCoords = true;
  sampler.filterMode = hipFilterModeLinear;
  std::fill_n(sampler.addressMode, 3, hipAddressModeClamp);
  hipTextureObject_t cubes;
  HIP_OK(hipCreateTextureObject(&cubes, &resource, &sampler, nullptr));

  std::vector<float4> onFaces, directions;
  for (size_t i = 0; i < kSamples; i++) {
    const float u = (2 * randomBelow(24) + 1) / 48.0f, v = (2 * randomBelow(24) + 1) / 48.0f;
    const float s = 2 * u - 1, t = 2 * v - 1, layer = i / 6 % 2;
    const float3 faces[] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}};
    const float3 direction = faces[i % 6] * float(1 + i % 5);
    onFaces.push_back({u, v, 0, float(i % 12)});
    directions.push_back({direction.x, direction.y, direction.z, layer});
  }
  size_t next = 0;
  compare(directions, cubes, 1, READ { return widen(texCubemapLayered<float>(object, p.x, p.y, p.z, p.w)); },
          [&](float4) { return model(picture, sampler, onFaces[next++]); });
}

// Each thread doubles a texel. The block reaches one texel past the surface on every side.
template <class Update> __global__ void updateEach(hipSurfaceObject_t surface, Update update) {
  update(surface, (int(threadIdx.x) - 1) * int{sizeof(float2)}, int(threadIdx.y) - 1, int(threadIdx.z) - 1);
}

template <class Update> void doubleTexels(Geometry geometry, Update update) {
  geometry.flags |= hipArraySurfaceLoadStore;
  Picture picture = pictureOf<float>(geometry, 2);
  hipResourceDesc resource = {};
  resource.res.array.array = picture.toArray();
  hipSurfaceObject_t surface;
  HIP_OK(hipCreateSurfaceObject(&surface, &resource));
  updateEach<<<1, dim3(geometry.size(0) + 2, geometry.size(1) + 2, geometry.size(2) + 2)>>>(surface, update);

  std::vector<float2> texels(geometry.texels());
  hipMemcpy3DParms copy = {};
  copy.extent = make_hipExtent(geometry.size(0), geometry.size(1), geometry.size(2));
  copy.srcArray = resource.res.array.array;
  copy.dstPtr = {texels.data(), copy.extent.width * sizeof(float2), copy.extent.width, copy.extent.height};
  copy.kind = hipMemcpyDeviceToHost;
  HIP_OK(hipMemcpy3D(&copy));
  for (size_t i = 0; i < texels.size(); i++) {
    CHECK(texels[i].x == 2 * picture.colours[i][0] && texels[i].y == 2 * picture.colours[i][1]);
  }
}

#define DOUBLE(kind, condition, ...)                               \
  [] __device__(hipSurfaceObject_t surface, int x, int y, int z) { \
    float2 texel;                                                  \
    if (!(condition)) return;                                      \
    surf##kind##read(&texel, surface, __VA_ARGS__);                \
    surf##kind##write(texel + texel, surface, __VA_ARGS__);        \
  }

CASE(surfaces) {
  doubleTexels(kLine, DOUBLE(1D, y == 0 && z == 0, x));
  doubleTexels(kLines, DOUBLE(1DLayered, y == 0, x, z));
  doubleTexels(kSheets, DOUBLE(2DLayered, true, x, y, z));
  doubleTexels({3, {30, 3, 4}, 0}, DOUBLE(3D, true, x, y, z));
  doubleTexels({2, {2, 2, 12}, hipArrayCubemap | hipArrayLayered}, DOUBLE(CubemapLayered, true, x, y, z % 6, z / 6));
}
