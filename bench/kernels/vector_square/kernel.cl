kernel void vector_square(global const float* input, global float* result, ulong n) {
  for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) {
    result[i] = input[i] * input[i];
  }
}
