#define TILE 16

kernel void matmul(global const float* a, global const float* b, global float* c, int n) {
  local float tileA[TILE][TILE];
  local float tileB[TILE][TILE];
  int tx = get_local_id(0), ty = get_local_id(1);
  int row = get_group_id(1) * TILE + ty;
  int col = get_group_id(0) * TILE + tx;

  float sum = 0;
  for (int t = 0; t < (n + TILE - 1) / TILE; t++) {
    tileA[ty][tx] = row < n && t * TILE + tx < n ? a[row * n + t * TILE + tx] : 0.0f;
    tileB[ty][tx] = col < n && t * TILE + ty < n ? b[(t * TILE + ty) * n + col] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; k++) sum += tileA[ty][k] * tileB[k][tx];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (row < n && col < n) c[row * n + col] = sum;
}
