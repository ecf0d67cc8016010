// All pairs of bodies, as float4, through tiles in shared memory.
struct Problem {
  static constexpr int n = sized(4096, 1 << 16);
  Array<float4> bodies = input(n, [](size_t) {
    return float4{randomIn(-1, 1), randomIn(-1, 1), randomIn(-1, 1), randomIn(0, 0.001f)};
  });
  Array<float4> accelerations = output<float4>(n);

  void launch() { LAUNCH(nbody, n / 256, 256, bodies.device, accelerations.device, n); }

  void check() {
    for (int i = 0; i < n; i += sampleStride) {
      double x = 0, y = 0, z = 0;
      for (int j = 0; j < n; j++) {
        float4 me = bodies.host[i], other = bodies.host[j];
        double dx = other.x - me.x, dy = other.y - me.y, dz = other.z - me.z;
        double squared = dx * dx + dy * dy + dz * dz + 0.01, pull = other.w / (squared * sqrt(squared));
        x += dx * pull;
        y += dy * pull;
        z += dz * pull;
      }
      expect(i, accelerations.host[i].x, x, 1e-4);
      expect(i, accelerations.host[i].y, y, 1e-4);
      expect(i, accelerations.host[i].z, z, 1e-4);
    }
  }
};
