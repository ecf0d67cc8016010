kernel void damped_wave(global float* height, global const float* distance, float time, int n) {
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
    float r = distance[i];
    height[i] = exp(-0.1f * r) * sin(3.0f * r - time) + 0.25f * cos(r + time);
  }
}
