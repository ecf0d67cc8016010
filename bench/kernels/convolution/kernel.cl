#define TILE 16
#define RADIUS 2
#define SPAN (TILE + 2 * RADIUS)

kernel void convolution(global float* out, global const float* in, global const float* restrict filter, int width,
                        int height) {
  local float tile[SPAN][SPAN];
  int tx = get_local_id(0), ty = get_local_id(1);
  int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
  for (int j = ty; j < SPAN; j += TILE) {
    for (int i = tx; i < SPAN; i += TILE) {
      int x = left + i - RADIUS, y = top + j - RADIUS;
      tile[j][i] = x >= 0 && x < width && y >= 0 && y < height ? in[y * width + x] : 0.0f;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  int x = left + tx, y = top + ty;
  if (x < width && y < height) {
    float sum = 0;
    for (int j = 0; j <= 2 * RADIUS; j++) {
      for (int i = 0; i <= 2 * RADIUS; i++) sum += filter[j * (2 * RADIUS + 1) + i] * tile[ty + j][tx + i];
    }
    out[y * width + x] = sum;
  }
}
