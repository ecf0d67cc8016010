// Heat spreads through two metal plates at once, each on its own stream. A plate's steps are captured once as a
// graph, then replayed. Events time the work and let a third stream wait for both plates.
#include <hip/hip_runtime.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call)                                                                    \
  if (hipError_t error = (call); error != hipSuccess) {                                \
    std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, hipGetErrorString(error)); \
    std::exit(1);                                                                      \
  }

constexpr int width = 512, height = 256, cells = width * height;
constexpr size_t bytes = cells * sizeof(float);
constexpr int stepsPerGraph = 20, replays = 50;

// The edges are insulated, so the plate keeps all of its heat.
__global__ void diffuse(float* next, const float* now, float rate) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  int i = y * width + x;
  float here = now[i];
  float left = x > 0 ? now[i - 1] : here;
  float right = x < width - 1 ? now[i + 1] : here;
  float up = y > 0 ? now[i - width] : here;
  float down = y < height - 1 ? now[i + width] : here;
  next[i] = here + rate * (left + right + up + down - 4 * here);
}

__global__ void sum(float* total, const float* values) {
  float mine = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < cells; i += gridDim.x * blockDim.x) mine += values[i];
  for (int offset = warpSize / 2; offset > 0; offset /= 2) mine += __shfl_down(mine, offset);
  if (threadIdx.x % warpSize == 0) atomicAdd(total, mine);
}

struct Plate {
  const char* metal;
  float rate;
  float *heat = nullptr, *scratch = nullptr;
  hipStream_t stream = nullptr;
  hipEvent_t start = nullptr, done = nullptr;
  hipGraphExec_t steps = nullptr;
};

void prepare(Plate& plate, const std::vector<float>& initial) {
  CHECK(hipMalloc(&plate.heat, bytes));
  CHECK(hipMalloc(&plate.scratch, bytes));
  CHECK(hipMemcpy(plate.heat, initial.data(), bytes, hipMemcpyHostToDevice));
  CHECK(hipStreamCreate(&plate.stream));
  CHECK(hipEventCreate(&plate.start));
  CHECK(hipEventCreate(&plate.done));

  dim3 block(32, 8), grid(width / block.x, height / block.y);
  hipGraph_t graph;
  CHECK(hipStreamBeginCapture(plate.stream, hipStreamCaptureModeGlobal));
  for (int step = 0; step < stepsPerGraph; step += 2) {
    diffuse<<<grid, block, 0, plate.stream>>>(plate.scratch, plate.heat, plate.rate);
    diffuse<<<grid, block, 0, plate.stream>>>(plate.heat, plate.scratch, plate.rate);
  }
  CHECK(hipStreamEndCapture(plate.stream, &graph));
  CHECK(hipGraphInstantiate(&plate.steps, graph, nullptr, nullptr, 0));
  CHECK(hipGraphDestroy(graph));
}

void draw(const Plate& plate) {
  std::vector<float> heat(cells);
  CHECK(hipMemcpy(heat.data(), plate.heat, bytes, hipMemcpyDeviceToHost));
  float milliseconds;
  CHECK(hipEventElapsedTime(&milliseconds, plate.start, plate.done));
  std::printf("\n%s: %d steps in %.1f ms\n", plate.metal, stepsPerGraph * replays, milliseconds);
  for (int y = 40; y < height - 32; y += 16) {
    for (int x = 4; x < width; x += 8) std::putchar(" .:-=+*#%@"[std::min(int(heat[y * width + x] * 10), 9)]);
    std::putchar('\n');
  }
}

void release(Plate& plate) {
  CHECK(hipGraphExecDestroy(plate.steps));
  CHECK(hipEventDestroy(plate.start));
  CHECK(hipEventDestroy(plate.done));
  CHECK(hipStreamDestroy(plate.stream));
  CHECK(hipFree(plate.heat));
  CHECK(hipFree(plate.scratch));
}

int main() {
  hipDeviceProp_t device;
  CHECK(hipGetDeviceProperties(&device, 0));
  std::printf("Running on %s, with %d compute units\n", device.name, device.multiProcessorCount);

  // Two hot discs on a cold plate.
  std::vector<float> initial(cells);
  float expected = 0;
  for (int i = 0; i < cells; i++) {
    int x = i % width, y = i / width;
    initial[i] = std::hypot(x - 170, y - 128) < 60 || std::hypot(x - 330, y - 128) < 45;
    expected += 2 * initial[i];
  }

  hipStream_t summary;
  float* total;
  CHECK(hipStreamCreate(&summary));
  CHECK(hipMalloc(&total, sizeof *total));
  CHECK(hipMemsetAsync(total, 0, sizeof *total, summary));

  Plate plates[] = {{"Steel", 0.025f}, {"Copper", 0.24f}};
  for (Plate& plate : plates) prepare(plate, initial);
  for (Plate& plate : plates) {
    CHECK(hipEventRecord(plate.start, plate.stream));
    for (int replay = 0; replay < replays; replay++) CHECK(hipGraphLaunch(plate.steps, plate.stream));
    CHECK(hipEventRecord(plate.done, plate.stream));
    CHECK(hipStreamWaitEvent(summary, plate.done, 0));
    sum<<<16, 256, 0, summary>>>(total, plate.heat);
    CHECK(hipGetLastError());
  }

  float found;
  CHECK(hipMemcpyAsync(&found, total, sizeof found, hipMemcpyDeviceToHost, summary));
  CHECK(hipStreamSynchronize(summary));
  for (Plate& plate : plates) {
    draw(plate);
    release(plate);
  }
  CHECK(hipFree(total));
  CHECK(hipStreamDestroy(summary));

  bool conserved = std::fabs(found - expected) < 1e-3f * expected;
  std::printf("\nTotal heat: %.0f before, %.0f after. %s\n", expected, found, conserved ? "Conserved." : "WRONG.");
  return conserved ? 0 : 1;
}
