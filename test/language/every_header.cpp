// Uses each public header in a way that any standard and either compiler accepts. A standard header
// comes first, and the program relies on others that it never names, as programs for AMD do.
#include <math.h>

#include <hip/hip_runtime.h>

#include <hip/amd_detail/amd_hip_fp16.h>
#include <hip/hip_bfloat16.h>
#include <hip/hip_complex.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp8.h>
#include <hip/hip_math_constants.h>
#include <hip/math_functions.h>

using namespace std;

__host__ __device__ inline float mixed(float x) {
  const half2 pair(__float2half(x), 2);
  const __hip_fp8_e4m3 tiny(pair.x * pair.y);
  return sqrt(x) + std::max(x, 1.0f) + static_cast<float>(tiny) + hipCabsf(make_hipComplex(x, HIP_PI_F));
}

#ifdef __HIP__
// AMD's headers leave these names to programs.
template <class T> __device__ T __ldg(const T* address) { return *address; }
__device__ inline void __syncwarp() {}
template <class T> __device__ T __shfl_sync(unsigned, T value, int lane) { return __shfl(value, lane); }
__device__ inline half atomicAdd(half* address, half value) { return *address += value; }

__global__ void useOwnDefinitions(const float* in, half* out) {
  __syncwarp();
  atomicAdd(out, __shfl_sync(~0u, __ldg(in), 0));
}

template <class T, int Count> __global__ void fill(T* values) { values[threadIdx.x] = mixed(Count); }

void launch() {
  hipLaunchKernelGGL(HIP_KERNEL_NAME(fill<float, 3>), 1, 1, 0, nullptr, nullptr);
  if (hipGetLastError() != hipSuccess) throw runtime_error(string("launch failed"));
}
#endif

int main() {
  this_thread::sleep_for(chrono::seconds(0));
  return mixed(1) > (make_float2(1, 2) * 2).y ? EXIT_SUCCESS : EXIT_FAILURE;
}
