// OpenCL has a block-wide sum of its own, and no float atomics.
kernel void dot_shuffle(global const float* a, global const float* b, volatile global uint* result, uint n) {
  float sum = 0;
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) sum += a[i] * b[i];

  sum = work_group_reduce_add(sum);
  if (get_local_id(0) == 0) {
    uint seen;
    do {
      seen = *result;
    } while (atomic_cmpxchg(result, seen, as_uint(as_float(seen) + sum)) != seen);
  }
}
