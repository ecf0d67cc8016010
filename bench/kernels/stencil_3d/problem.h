// A seven-point Laplacian of doubles, in blocks of 32 x 4 x 2.
struct Problem {
  static constexpr int nx = sized(200, 400), ny = nx, nz = sized(120, 300), slice = nx * ny;
  Array<double> in = input(slice * nz, [](size_t) { return double(randomIn(0, 1)); });
  Array<double> out = output<double>(slice * nz);

  void launch() {
    LAUNCH(stencil_3d, dim3(blocksFor(nx, 32), ny / 4, nz / 2), dim3(32, 4, 2), out.device, in.device, nx, ny, nz);
  }

  void check() {
    for (int i = slice; i < slice * (nz - 1); i++) {
      int x = i % nx, y = i / nx % ny;
      if (x == 0 || x == nx - 1 || y == 0 || y == ny - 1) continue;
      const double* at = in.host + i;
      expect(i, out.host[i], at[-1] + at[1] + at[-nx] + at[nx] + at[-slice] + at[slice] - 6 * at[0], 1e-13);
    }
  }
};
