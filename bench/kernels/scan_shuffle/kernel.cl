// OpenCL has a block-wide scan of its own.
kernel void scan_shuffle(global const int* in, global int* out, int n) {
  int i = get_global_id(0);
  int value = work_group_scan_inclusive_add(i < n ? in[i] : 0);
  if (i < n) out[i] = value;
}
