kernel void stencil_3d(global double* restrict out, global const double* restrict in, int nx, int ny, int nz) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  int z = get_global_id(2);
  if (x < 1 || x >= nx - 1 || y < 1 || y >= ny - 1 || z < 1 || z >= nz - 1) return;

  size_t slice = (size_t)nx * ny;
  size_t i = z * slice + y * nx + x;
  out[i] = in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] + in[i - slice] + in[i + slice] - 6.0 * in[i];
}
