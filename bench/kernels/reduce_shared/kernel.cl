kernel void reduce_shared(global const float* in, global float* partial, uint n) {
  local float sums[256];
  uint tid = get_local_id(0);
  uint i = get_global_id(0);
  sums[tid] = i < n ? in[i] : 0.0f;
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint s = get_local_size(0) / 2; s > 0; s >>= 1) {
    if (tid < s) sums[tid] += sums[tid + s];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (tid == 0) partial[get_group_id(0)] = sums[0];
}
