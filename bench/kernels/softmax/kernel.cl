kernel void softmax(global float* out, global const float* in, int cols) {
  local float scratch[128];
  int tid = get_local_id(0), threads = get_local_size(0);
  global const float* x = in + get_group_id(0) * cols;
  global float* y = out + get_group_id(0) * cols;

  float largest = -INFINITY;
  for (int i = tid; i < cols; i += threads) largest = fmax(largest, x[i]);
  scratch[tid] = largest;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int s = threads / 2; s > 0; s >>= 1) {
    if (tid < s) scratch[tid] = fmax(scratch[tid], scratch[tid + s]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  largest = scratch[0];
  barrier(CLK_LOCAL_MEM_FENCE);

  float sum = 0;
  for (int i = tid; i < cols; i += threads) {
    y[i] = exp(x[i] - largest);
    sum += y[i];
  }
  scratch[tid] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int s = threads / 2; s > 0; s >>= 1) {
    if (tid < s) scratch[tid] += scratch[tid + s];
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  float scale = 1.0f / scratch[0];
  for (int i = tid; i < cols; i += threads) y[i] *= scale;
}
