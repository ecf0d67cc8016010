// Times reads through textures and surfaces against kernels that do the same with pointers.
#include <algorithm>
#include <chrono>
#include <cmath>

#include "harness/hip_check.h"

constexpr int side = 1024, pixels = side * side, runs = 20;

__device__ int2 pixel() {
  return make_int2(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y);
}

// Where a pixel comes from, in a turn of 30 degrees about the centre.
__device__ float2 turned(int2 at) {
  const float x = at.x - side / 2, y = at.y - side / 2;
  return {0.866f * x - 0.5f * y + side / 2, 0.5f * x + 0.866f * y + side / 2};
}

__device__ float decode(float texel) { return texel; }
__device__ float4 decode(uchar4 texel) { return make_float4(texel.x, texel.y, texel.z, texel.w) * (1 / 255.0f); }

template <class Colour> __global__ void turnTexture(Colour* out, hipTextureObject_t picture) {
  const int2 at = pixel();
  const float2 from = turned(at);
  out[at.y * side + at.x] = tex2D<Colour>(picture, from.x, from.y);
}

template <class Colour, class Texel> __global__ void turnMemory(Colour* out, const Texel* picture) {
  const int2 at = pixel();
  const float2 from = turned(at) - 0.5f;
  const int left = floorf(from.x), top = floorf(from.y);
  const float across = from.x - left, down = from.y - top;
  const auto clamped = [](int index) { return min(max(index, 0), side - 1); };
  const auto read = [&](int x, int y) { return decode(picture[clamped(top + y) * side + clamped(left + x)]); };
  const auto row = [&](int y) { return read(0, y) * (1 - across) + read(1, y) * across; };
  out[at.y * side + at.x] = row(0) * (1 - down) + row(1) * down;
}

__global__ void copySurface(float* out, hipSurfaceObject_t picture) {
  const int2 at = pixel();
  surf2Dread(&out[at.y * side + at.x], picture, at.x * sizeof(float), at.y);
}

__global__ void copyFetched(float* out, hipTextureObject_t picture) {
  const int2 at = pixel();
  out[at.y * side + at.x] = tex1Dfetch<float>(picture, at.y * side + at.x);
}

__global__ void copyMemory(float* out, const float* picture) {
  const int2 at = pixel();
  out[at.y * side + at.x] = picture[at.y * side + at.x];
}

// The same random texels in memory and in an array.
template <class Texel> struct Picture {
  Texel* memory;
  hipResourceDesc array = {};

  explicit Picture(Texel (*random)()) {
    constexpr size_t pitch = side * sizeof(Texel);
    must(hipMallocManaged(&memory, side * pitch));
    std::generate_n(memory, pixels, random);
    const hipChannelFormatDesc channels = hipCreateChannelDesc<Texel>();
    must(hipMallocArray(&array.res.array.array, &channels, side, side, hipArraySurfaceLoadStore));
    must(hipMemcpy2DToArray(array.res.array.array, 0, 0, memory, pitch, pitch, side, hipMemcpyDefault));
  }
};

hipTextureObject_t textureOf(const hipResourceDesc& resource, hipTextureFilterMode filter, hipTextureReadMode mode) {
  hipTextureDesc sampler = {};
  sampler.addressMode[0] = sampler.addressMode[1] = hipAddressModeClamp;
  sampler.filterMode = filter;
  sampler.readMode = mode;
  hipTextureObject_t object;
  must(hipCreateTextureObject(&object, &resource, &sampler, nullptr));
  return object;
}

template <class Colour, class Source>
double millisecondsOf(void (*kernel)(Colour*, Source), Colour* out, Source source) {
  const auto start = std::chrono::steady_clock::now();
  kernel<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(out, source);
  must(hipDeviceSynchronize());
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

template <class Colour, class Object, class Texel>
void compare(const char* name, void (*kernel)(Colour*, Object), Object object, void (*peer)(Colour*, const Texel*),
             const Texel* memory) {
  Colour* results;
  must(hipMallocManaged(&results, 2 * pixels * sizeof(Colour)));
  double time = INFINITY, peerTime = INFINITY;
  for (int run = 0; run < runs; run++) {
    time = std::min(time, millisecondsOf(kernel, results, object));
    peerTime = std::min(peerTime, millisecondsOf(peer, results + pixels, memory));
  }
  // A texture's weights have eight bits.
  const float *first = reinterpret_cast<float*>(results), *second = reinterpret_cast<float*>(results + pixels);
  if (!std::equal(first, second, second, [](float a, float b) { return std::abs(a - b) < 1 / 128.0f; })) {
    fprintf(stderr, "%s: the results differ\n", name);
    exit(1);
  }
  printf("%-16s %6.2f ms, with pointers %6.2f ms, ratio %.2f\n", name, time, peerTime, time / peerTime);
  must(hipFree(results));
}

int main() {
  const Picture<float> grey([] { return float(drand48()); });
  const Picture<uchar4> colour([] { return make_uchar4(rand(), rand(), rand(), rand()); });
  hipResourceDesc linear = {hipResourceTypeLinear, {}};
  linear.res.linear = {grey.memory, hipCreateChannelDesc<float>(), pixels * sizeof(float)};
  hipSurfaceObject_t surface;
  must(hipCreateSurfaceObject(&surface, &grey.array));

  compare("bilinear float", turnTexture<float>, textureOf(grey.array, hipFilterModeLinear, hipReadModeElementType),
          turnMemory<float, float>, grey.memory);
  compare("bilinear uchar4", turnTexture<float4>,
          textureOf(colour.array, hipFilterModeLinear, hipReadModeNormalizedFloat), turnMemory<float4, uchar4>,
          colour.memory);
  compare("tex1Dfetch", copyFetched, textureOf(linear, hipFilterModePoint, hipReadModeElementType), copyMemory,
          grey.memory);
  compare("surf2Dread", copySurface, surface, copyMemory, grey.memory);
}
