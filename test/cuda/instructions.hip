// Kernels whose PTX ptx.test.ts reads.
#include <hip/hip_runtime.h>

#include <hip/detail/texture_primitives.h>

extern "C" {

__global__ void orderedAtomics(int* flag, int* out) {
  __shared__ int local;
  atomicAdd(&local, 1);
  __hip_atomic_fetch_add(flag, 1, __ATOMIC_ACQ_REL, __HIP_MEMORY_SCOPE_SYSTEM);
  __hip_atomic_store(flag, 2, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_AGENT);
  __threadfence();
  *out = __hip_atomic_load(flag, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_WORKGROUP) + local;
}

__global__ void __launch_bounds__(128) copyVectors(float4* __restrict__ to, const float4* __restrict__ from) {
  to[threadIdx.x] = from[threadIdx.x];
}

__global__ void smallArrayInRegisters(float* values) {
  float window[6][6];
  for (int row = 0; row < 6; row++) {
    for (int column = 0; column < 6; column++) window[row][column] = __expf(values[row * 32 + column] * values[row]);
  }
  for (int row = 0; row < 6; row++) {
    for (int column = 0; column < 6; column++) values[row * 32 + column] = window[column][row] * window[row][column];
  }
}

__global__ void oddConversion(_BitInt(100)* out, float value) { *out = value; }

__global__ void gridStride(float* out, const float* in, size_t count) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += blockDim.x * gridDim.x) out[i] = in[i] + 1;
}

__global__ void twoPasses(float* out, const float* in, const float* weights, int count) {
  const float* row = in + size_t(blockIdx.x) * count;
  float sum = 0;
  for (int i = threadIdx.x; i < count; i += blockDim.x) sum += row[i];
  for (int i = threadIdx.x; i < count; i += blockDim.x) out[blockIdx.x * count + i] = row[i] / sum * weights[i];
}

__global__ void elementEach(float* out, const float* in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i] + in[i + 1];
}

__global__ void elementAfterFlag(float* out, const float* in, volatile int* isReady) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  while (!isReady[blockIdx.x]) continue;
  out[i] = in[i];
}

}  // extern "C"

template <int Geometry>
__device__ __rosehip_texel useUnits(unsigned long long handle, int layer, float x) {
  __rosehip_texel sum = __rosehip_texture_sample(handle, Geometry, layer, x, x, x) +
                        __rosehip_texture_level(handle, Geometry, layer, x, x, x, x) +
                        __rosehip_texture_gradient(handle, Geometry, layer, x, x, x, x, x, x, x, x, x);
  if constexpr (Geometry < __rosehip_cube) {
    sum += __rosehip_surface_read(handle, Geometry, 1 << Geometry, layer, layer, layer, layer);
    __rosehip_surface_write(handle, Geometry, 16 >> Geometry, layer, layer, layer, layer, sum);
  }
  if constexpr (Geometry < __rosehip_cube_layered) sum += useUnits<Geometry + 1>(handle, layer, x);
  return sum;
}

extern "C" __global__ void everyGeometry(__rosehip_texel* out, unsigned long long handle, int layer, float x) {
  if (__rosehip_on_cpu()) return;
  *out = useUnits<0>(handle, layer, x) + __rosehip_texture_fetch(handle, layer) +
         __rosehip_texture_gather(handle, 2, x, x);
}

extern "C" __global__ void exchangeAfterBarrier(int* values) {
  __shared__ int cells[256];
  cells[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = cells[255 - threadIdx.x];
}

extern "C" __global__ void exchangeInBranch(int* values, unsigned half) {
  __shared__ int cells[256];
  cells[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < half) cells[threadIdx.x] = cells[threadIdx.x + half];
  __syncthreads();
  values[threadIdx.x] = cells[threadIdx.x];
}

extern "C" __global__ void fillTile(const int* from, int* to, unsigned count) {
  __shared__ int cells[1024];
#pragma unroll
  for (unsigned row = 0; row < 768; row += 256) {
    if (row + threadIdx.x < count) cells[row + threadIdx.x] = from[row + threadIdx.x];
  }
  __syncthreads();
  to[threadIdx.x] = cells[count - threadIdx.x];
}

extern "C" __global__ void shuffleInBranch(int* values) {
  int value = values[threadIdx.x];
  if (value > 0) value = __shfl_xor(value, 1);
  values[threadIdx.x] = __shfl_down(value, 1);
}

extern "C" __global__ void exchangeOnBothSides(int* values, unsigned half) {
  __shared__ volatile int cells[256];
  if (threadIdx.x < half) {
    cells[threadIdx.x] = cells[threadIdx.x + 1];
  } else {
    values[threadIdx.x] = cells[threadIdx.x - half];
    cells[threadIdx.x - 1] = half;
    values[0] = cells[threadIdx.x];
  }
}
