double nextUniform(uint* state) {
  *state ^= *state << 13;
  *state ^= *state >> 17;
  *state ^= *state << 5;
  return (*state >> 8) / 16777216.0;
}

kernel void monte_carlo(global const uint* seeds, global int* hits, int samples) {
  int i = get_global_id(0);
  uint state = seeds[i];
  int inside = 0;
  for (int s = 0; s < samples; s++) {
    double x = nextUniform(&state);
    double y = nextUniform(&state);
    if (x * x + y * y <= 1.0) inside++;
  }
  hits[i] = inside;
}
