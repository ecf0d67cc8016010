kernel void scatter_add(global int* totals, global const int* keys, global const int* values, ulong n) {
  size_t i = get_global_id(0);
  if (i < n && values[i] > 0) atomic_add(&totals[keys[i]], values[i]);
}
