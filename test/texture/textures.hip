// Textures and surfaces, against values worked out by hand.
#include <hip/hip_runtime.h>

#include "../memory/helpers.h"

template <class T, class Read> __global__ void readEach(T* results, Read read) {
  results[threadIdx.x] = read(threadIdx.x);
}

// Runs `read(i)` in a lane for each expected value.
template <class T, class Read> void expectReads(std::vector<T> expected, Read read, double within = 0) {
  T* results = deviceArray<T>(expected.size());
  readEach<<<1, expected.size()>>>(results, read);
  const std::vector<T> actual = download(results, expected.size());
  for (size_t i = 0; i < expected.size(); i++) CHECK_NEAR(actual[i], expected[i], within);
}

template <class T> void upload(hipArray_t array, std::vector<T> texels, hipExtent extent) {
  hipMemcpy3DParms copy = {};
  copy.extent = {extent.width, std::max<size_t>(extent.height, 1), std::max<size_t>(extent.depth, 1)};
  copy.srcPtr = make_hipPitchedPtr(texels.data(), extent.width * sizeof(T), extent.width, copy.extent.height);
  copy.dstArray = array;
  copy.kind = hipMemcpyHostToDevice;
  HIP_OK(hipMemcpy3D(&copy));
}

template <class T>
hipResourceDesc arrayOf(std::vector<T> texels, hipExtent extent, unsigned flags = 0,
                        hipChannelFormatDesc channels = hipCreateChannelDesc<T>()) {
  hipResourceDesc resource = {};
  HIP_OK(hipMalloc3DArray(&resource.res.array.array, &channels, extent, flags));
  upload(resource.res.array.array, texels, extent);
  return resource;
}

static hipTextureDesc sampling(hipTextureFilterMode filter, hipTextureAddressMode mode = hipAddressModeClamp) {
  hipTextureDesc sampler = {};
  sampler.filterMode = sampler.mipmapFilterMode = filter;
  sampler.addressMode[0] = sampler.addressMode[1] = sampler.addressMode[2] = mode;
  sampler.normalizedCoords = mode == hipAddressModeWrap || mode == hipAddressModeMirror;
  return sampler;
}

static hipTextureObject_t textureOf(hipResourceDesc resource, hipTextureDesc sampler) {
  hipTextureObject_t object;
  HIP_OK(hipCreateTextureObject(&object, &resource, &sampler, nullptr));
  return object;
}

CASE(addresses_outside_in_every_mode) {
  const auto resource = arrayOf<float>({1, 2, 3, 4}, {4, 0, 0});
  const std::pair<hipTextureAddressMode, std::vector<float>> modes[] = {
      {hipAddressModeClamp, {1, 1, 1, 2, 3, 4, 4, 4}},
      {hipAddressModeBorder, {9, 9, 1, 2, 3, 4, 9, 9}},
      {hipAddressModeWrap, {3, 4, 1, 2, 3, 4, 1, 2}},
      {hipAddressModeMirror, {2, 1, 1, 2, 3, 4, 4, 3}}};
  for (const auto& [mode, expected] : modes) {
    hipTextureDesc sampler = sampling(hipFilterModePoint, mode);
    sampler.normalizedCoords = true;
    sampler.borderColor[0] = 9;
    const hipTextureObject_t line = textureOf(resource, sampler);
    expectReads(expected, [=](int i) { return tex1D<float>(line, (i - 1.5f) / 4); });
  }
}

CASE(filters_across_the_edge_with_eight_bits_of_weight) {
  const auto resource = arrayOf<float>({0, 256, 512, 1024}, {4, 0, 0});
  const hipTextureObject_t wrapped = textureOf(resource, sampling(hipFilterModeLinear, hipAddressModeWrap));
  expectReads<float>({512, 128, 384, 768, 512}, [=](int i) { return tex1D<float>(wrapped, i / 4.0f); });
  const hipTextureObject_t clamped = textureOf(resource, sampling(hipFilterModeLinear));
  expectReads<float>({0, 26, 51}, [=](int i) { return tex1D<float>(clamped, 0.5f + i / 10.0f); });
  expectReads<float>({0, 1024}, [=](int i) { return tex1D<float>(clamped, i ? 1e30f : -1e30f); });
}

CASE(filters_in_three_dimensions_but_not_between_layers) {
  const auto linear = sampling(hipFilterModeLinear);
  const hipTextureObject_t volume = textureOf(arrayOf(counting<float>(8), {2, 2, 2}), linear);
  expectReads<float>({2.5, 4.5, 6.5}, [=](int i) { return tex3D<float>(volume, 1, 1, 0.5f + i / 2.0f); });
  const hipTextureObject_t sheets = textureOf(arrayOf(counting<float>(8), {2, 2, 2}, hipArrayLayered), linear);
  expectReads<float>({2.5, 6.5, 6.5}, [=](int i) { return tex2DLayered<float>(sheets, 1, 1, i); });
  const hipTextureObject_t lines = textureOf(arrayOf(counting<float>(4), {2, 0, 2}, hipArrayLayered), linear);
  expectReads<float>({1.5, 3.5}, [=](int i) { return tex1DLayered<float>(lines, 1, i); });
}

template <class T> void expectAsFloats(hipResourceDesc resource, std::vector<T> expected, bool isSrgb = false) {
  hipTextureDesc sampler = sampling(hipFilterModePoint);
  sampler.readMode = hipReadModeNormalizedFloat;
  sampler.sRGB = isSrgb;
  const hipTextureObject_t line = textureOf(resource, sampler);
  expectReads(expected, [=](int i) { return tex1D<float4>(line, i).x; }, isSrgb ? 2e-3 : 1e-7);
}

CASE(converts_each_kind_of_channel) {
  expectAsFloats<float>(arrayOf<signed char>({-128, -127, 0, 127}, {4, 0, 0}), {-1, -1, 0, 1});
  expectAsFloats<float>(arrayOf<unsigned short>({0, 13107, 65535}, {3, 0, 0}), {0, 0.2f, 1});
  expectAsFloats<float>(arrayOf<unsigned short>({0x3c00, 0xc100, 1}, {3, 0, 0}, 0, hipCreateChannelDescHalf()),
                        {1, -2.5f, 0x1p-24f});
  expectAsFloats<float>(arrayOf<uchar4>({{0, 0, 0, 0}, {188, 0, 0, 0}}, {2, 0, 0}), {0, 0.5029f}, true);
  const hipTextureObject_t pairs = textureOf(arrayOf<short2>({{1, -2}, {3, -4}}, {2, 0, 0}), {});
  expectReads<int>({-2, -4}, [=](int i) { return int{tex1D<short2>(pairs, i).y}; });
}

CASE(fetches_zero_outside_linear_memory) {
  hipResourceDesc resource = {hipResourceTypeLinear, {}};
  resource.res.linear = {deviceArray<int>(4), hipCreateChannelDesc<int>(), 12};
  HIP_OK(hipMemcpy(resource.res.linear.devPtr, counting<int>(4).data(), 16, hipMemcpyHostToDevice));
  const hipTextureObject_t line = textureOf(resource, {});
  expectReads<int>({0, 1, 2, 3, 0}, [=](int i) { return tex1Dfetch<int>(line, i - 1); });
  expectReads<int>({1, 1, 2, 2, 3}, [=](int i) { return tex1D<int>(line, i / 2.0f); });

  hipResourceDesc again;
  HIP_OK(hipGetTextureObjectResourceDesc(&again, line));
  CHECK_EQ(again.res.linear.sizeInBytes, 12);
  HIP_OK(hipDestroyTextureObject(line));
  CHECK_EQ(hipDestroyTextureObject(line), hipErrorInvalidValue);
  hipTextureObject_t tooLong;
  const hipTextureDesc sampler = {};
  resource.res.linear.sizeInBytes = 20;
  CHECK_EQ(hipCreateTextureObject(&tooLong, &resource, &sampler, nullptr), hipErrorInvalidValue);
}

CASE(gathers_one_channel_of_four_texels) {
  const auto resource = arrayOf<int2>({{0, 1}, {0, 2}, {0, 3}, {0, 4}}, {2, 2, 0}, hipArrayTextureGather);
  const hipTextureObject_t square = textureOf(resource, sampling(hipFilterModePoint));
  expectReads<int>({3421}, [=](int) {
    const int4 four = tex2Dgather<int4>(square, 1, 1, 1);
    return four.x * 1000 + four.y * 100 + four.z * 10 + four.w;
  });
}

CASE(picks_the_face_and_corner_of_a_cube) {
  hipTextureDesc sampler = sampling(hipFilterModePoint);
  sampler.normalizedCoords = true;
  const hipTextureObject_t cube = textureOf(arrayOf(counting<float>(24), {2, 2, 6}, hipArrayCubemap), sampler);
  expectReads<float>({1, 6, 12, 14, 18, 21}, [=](int face) {
    const auto along = [=](int axis) { return face / 2 != axis ? 0.5f : face % 2 ? -1.0f : 1.0f; };
    return texCubemap<float>(cube, along(0), along(1), along(2));
  });
}

CASE(chooses_and_blends_mipmap_levels) {
  hipResourceDesc resource = {hipResourceTypeMipmappedArray, {}};
  hipMipmappedArray_t& mipmap = resource.res.mipmap.mipmap;
  const hipChannelFormatDesc channels = hipCreateChannelDesc<float>();
  CHECK_EQ(hipMallocMipmappedArray(&mipmap, &channels, {4, 4, 0}, 4), hipErrorInvalidValue);
  HIP_OK(hipMallocMipmappedArray(&mipmap, &channels, {4, 4, 0}, 3));
  for (size_t level = 0, side = 4; level < 3; level++, side /= 2) {
    hipArray_t array;
    HIP_OK(hipGetMipmappedArrayLevel(&array, mipmap, level));
    upload(array, std::vector<float>(side * side, 10.0f * level), {side, side, 0});
  }
  hipTextureDesc sampler = sampling(hipFilterModeLinear, hipAddressModeWrap);
  sampler.maxMipmapLevelClamp = 2;
  const hipTextureObject_t blended = textureOf(resource, sampler);
  expectReads<float>({0, 5, 10, 15, 20, 20}, [=](int i) { return tex2DLod<float>(blended, 0.5f, 0.5f, i / 2.0f); });
  const auto byGradient = [=](int i) { return tex2DGrad<float>(blended, 0.5f, 0.5f, {(1 << i) / 4.0f, 0}, {0, 0}); };
  expectReads<float>({0, 10, 20}, byGradient, 0.5);

  HIP_OK(hipFreeMipmappedArray(mipmap));
  CHECK_EQ(hipFreeMipmappedArray(mipmap), hipErrorContextIsDestroyed);
  hipArray_t level;
  CHECK_EQ(hipGetMipmappedArrayLevel(&level, mipmap, 0), hipErrorInvalidHandle);
}

texture<float, hipTextureType2D> picture;
texture<unsigned char, hipTextureType1D, hipReadModeNormalizedFloat> bytes;

__global__ void readReferences(float* results) {
  results[0] = tex2D(picture, 1, 1);
  results[1] = tex1Dfetch(bytes, 1);
}

CASE(a_reference_reads_what_it_was_last_bound_to) {
  unsigned char* linear = deviceArray<unsigned char>(8);
  HIP_OK(hipMemcpy(linear, "\0\xff\0\0\0\0\0", 8, hipMemcpyHostToDevice));
  size_t offset;
  HIP_OK(hipBindTexture(&offset, bytes, linear + 1));
  CHECK_EQ(offset, 1);
  float* results = deviceArray<float>(4);
  const hipArray_t array = arrayOf(counting<float>(4), {2, 2, 0}).res.array.array;
  HIP_OK(hipBindTextureToArray(picture, array));
  readReferences<<<1, 1>>>(results);
  picture.filterMode = hipFilterModeLinear;
  HIP_OK(hipBindTextureToArray(picture, array));
  readReferences<<<1, 1>>>(results + 2);
  CHECK(download(results, 4) == std::vector<float>{4, 1, 2.5, 1});
  HIP_OK(hipUnbindTexture(picture));
  hipArray_t bound;
  CHECK_EQ(hipTexRefGetArray(&bound, &picture), hipErrorInvalidValue);
}

CASE(a_surface_ignores_what_lies_outside_it) {
  const hipResourceDesc resource = arrayOf(counting<short>(4), {2, 2, 0}, hipArraySurfaceLoadStore);
  hipSurfaceObject_t surface;
  HIP_OK(hipCreateSurfaceObject(&surface, &resource));
  expectReads<short>({0, 1, 2, 0}, [=](int i) {
    short texel;
    surf2Dread(&texel, surface, 2 * (i - 1), 0);
    surf2Dwrite<short>(texel + 10, surface, 2 * (i - 1), 1);
    return texel;
  });
  std::vector<short> texels(4);
  HIP_OK(hipMemcpy2DFromArray(texels.data(), 4, resource.res.array.array, 0, 0, 4, 2, hipMemcpyDeviceToHost));
  CHECK(texels == std::vector<short>{1, 2, 11, 12});
  HIP_OK(hipDestroySurfaceObject(surface));
}

CASE(a_line_has_a_border_only_at_its_ends) {
  const hipTextureObject_t line =
      textureOf(arrayOf<float>({2, 4}, {2, 0, 0}), sampling(hipFilterModeLinear, hipAddressModeBorder));
  expectReads<float>({1, 2, 3, 4, 2}, [=](int i) { return tex1D<float>(line, i / 2.0f); });
}

// HIP and CUDA both ask for normalized coordinates here. Without them, NVIDIA counts texels of the level that it reads.
CASE(cpu_scales_texel_coordinates_to_a_mipmap_level) {
  hipResourceDesc resource = {hipResourceTypeMipmappedArray, {}};
  const hipChannelFormatDesc channels = hipCreateChannelDesc<int>();
  HIP_OK(hipMallocMipmappedArray(&resource.res.mipmap.mipmap, &channels, {4, 0, 0}, 2));
  hipArray_t half;
  HIP_OK(hipGetMipmappedArrayLevel(&half, resource.res.mipmap.mipmap, 1));
  upload<int>(half, {7, 8}, {2, 0, 0});
  hipTextureDesc sampler = sampling(hipFilterModePoint);
  sampler.maxMipmapLevelClamp = 1;
  const hipTextureObject_t line = textureOf(resource, sampler);
  expectReads<int>({7, 7, 8, 8}, [=](int i) { return tex1DLod<int>(line, i + 0.5f, 1); });
}

CASE(views_another_format_and_some_layers) {
  const hipResourceDesc resource = arrayOf<unsigned>({1, 0x3f800000, 0x40000000}, {1, 0, 3}, hipArrayLayered);
  const hipTextureDesc sampler = sampling(hipFilterModePoint);
  hipResourceViewDesc view = {hipResViewFormatFloat1, 1, 0, 2, 0, 0, 1, 2};
  hipTextureObject_t floats;
  HIP_OK(hipCreateTextureObject(&floats, &resource, &sampler, &view));
  expectReads<float>({1, 2, 2}, [=](int i) { return tex1DLayered<float>(floats, 0, i); });
  view.format = hipResViewFormatFloat2;
  CHECK_EQ(hipCreateTextureObject(&floats, &resource, &sampler, &view), hipErrorInvalidValue);
}
