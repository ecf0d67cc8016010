#define BLOCK 256

kernel void bitonic_sort(global const int* in, global int* out) {
  local int keys[BLOCK];
  uint tid = get_local_id(0);
  keys[tid] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint size = 2; size <= BLOCK; size *= 2) {
    for (uint stride = size / 2; stride > 0; stride /= 2) {
      uint partner = tid ^ stride;
      if (partner > tid) {
        int mine = keys[tid], theirs = keys[partner];
        bool ascending = (tid & size) == 0;
        if ((mine > theirs) == ascending) {
          keys[tid] = theirs;
          keys[partner] = mine;
        }
      }
      barrier(CLK_LOCAL_MEM_FENCE);
    }
  }
  out[get_global_id(0)] = keys[tid];
}
