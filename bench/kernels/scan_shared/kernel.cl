#define BLOCK 256

kernel void scan_shared(global const int* in, global int* out, int n) {
  local int temp[BLOCK];
  int tid = get_local_id(0);
  int i = get_group_id(0) * BLOCK + tid;
  temp[tid] = i < n ? in[i] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int offset = 1; offset < BLOCK; offset *= 2) {
    int earlier = tid >= offset ? temp[tid - offset] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    temp[tid] += earlier;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (i < n) out[i] = temp[tid];
}
