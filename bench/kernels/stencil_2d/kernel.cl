kernel void stencil_2d(global float* next, global const float* now, int width, int height) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  if (x > 0 && x < width - 1 && y > 0 && y < height - 1) {
    int i = y * width + x;
    next[i] = 0.2f * (now[i] + now[i - 1] + now[i + 1] + now[i - width] + now[i + width]);
  }
}
