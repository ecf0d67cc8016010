// Smooths a grid that is split into bands of rows, one for each MPI rank. Each rank has a device, and swaps its edge
// rows with its neighbours at every step. docs/mpi.md says how to build and run it.
#include <hip/hip_runtime.h>
#include <mpi.h>

#include <cstdint>
#include <cstdio>
#include <utility>
#include <vector>

#define CHECK(call)                                                                    \
  if (hipError_t error = (call); error != hipSuccess) {                                \
    std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, hipGetErrorString(error)); \
    MPI_Abort(MPI_COMM_WORLD, 1);                                                      \
  }

constexpr int width = 500, height = 250, steps = 40;

// Cells are whole numbers, so the result is exactly the same however the grid is split.
__host__ __device__ inline int smoothed(const int* cell, int x) {
  int left = x > 0 ? cell[-1] : 0;
  int right = x < width - 1 ? cell[1] : 0;
  return (4 * cell[0] + left + right + cell[-width] + cell[width]) / 8;
}

// A band has a halo row above and below its own `rows`.
__global__ void smooth(int* next, const int* now, int rows) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y + 1;
  if (x < width && y <= rows) next[y * width + x] = smoothed(now + y * width + x, x);
}

// The whole grid, between two rows of zeros.
std::vector<int> firstGrid() {
  std::vector<int> grid((height + 2) * width);
  for (int i = width; i < (height + 1) * width; i++) grid[i] = (i * 2654435761u) >> 12;
  return grid;
}

std::vector<int> smoothOnHost(std::vector<int> now) {
  std::vector<int> next = now;
  for (int step = 0; step < steps; step++, std::swap(now, next)) {
    for (int i = width; i < (height + 1) * width; i++) next[i] = smoothed(&now[i], i % width);
  }
  return now;
}

// Ranks on one machine take its devices in turn.
void chooseDevice() {
  MPI_Comm machine;
  int localRank, devices;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &localRank);
  MPI_Comm_free(&machine);
  CHECK(hipGetDeviceCount(&devices));
  CHECK(hipSetDevice(localRank % devices));
}

// These are device pointers. Any MPI takes them on the CPU device, while a GPU needs an MPI that knows of GPUs.
void exchangeHalos(int* band, int rows, int above, int below) {
  MPI_Sendrecv(band + width, width, MPI_INT, above, 0, band + (rows + 1) * width, width, MPI_INT, below, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(band + rows * width, width, MPI_INT, below, 1, band, width, MPI_INT, above, 1, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
}

int main(int argc, char** argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (ranks > height) {
    if (rank == 0) std::fprintf(stderr, "the grid has too few rows for %d ranks\n", ranks);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  chooseDevice();

  int top = height * rank / ranks, rows = height * (rank + 1) / ranks - top;
  int above = rank > 0 ? rank - 1 : MPI_PROC_NULL, below = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
  size_t bytes = (rows + 2) * width * sizeof(int);
  std::vector<int> grid = firstGrid();
  int *now, *next;
  CHECK(hipMalloc(&now, bytes));
  CHECK(hipMalloc(&next, bytes));
  CHECK(hipMemcpy(now, &grid[top * width], bytes, hipMemcpyHostToDevice));
  CHECK(hipMemset(next, 0, bytes));

  dim3 block(32, 8), blocks((width + 31) / 32, (rows + 7) / 8);
  for (int step = 0; step < steps; step++) {
    smooth<<<blocks, block>>>(next, now, rows);
    CHECK(hipGetLastError());
    // MPI knows nothing of streams, so the kernel must finish first.
    CHECK(hipDeviceSynchronize());
    exchangeHalos(next, rows, above, below);
    std::swap(now, next);
  }

  std::vector<int> band((rows + 2) * width), expected = smoothOnHost(grid);
  CHECK(hipMemcpy(band.data(), now, bytes, hipMemcpyDeviceToHost));
  CHECK(hipFree(now));
  CHECK(hipFree(next));
  int64_t mine[2] = {}, all[2];
  auto& [sum, wrong] = mine;
  for (int i = width; i < (rows + 1) * width; i++) {
    sum += band[i];
    wrong += band[i] != expected[top * width + i];
  }
  MPI_Allreduce(mine, all, 2, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) std::printf("%d ranks: the sum is %ld, and %ld cells are wrong\n", ranks, all[0], all[1]);
  MPI_Finalize();
  return all[1] == 0 ? 0 : 1;
}
