__global__ void stencil_3d(double* __restrict__ out, const double* __restrict__ in, int nx, int ny, int nz) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x < 1 || x >= nx - 1 || y < 1 || y >= ny - 1 || z < 1 || z >= nz - 1) return;

  size_t slice = size_t(nx) * ny;
  size_t i = z * slice + y * nx + x;
  out[i] = in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] + in[i - slice] + in[i + slice] - 6.0 * in[i];
}
