__global__ void kmeans(const float* features, const float* centers, int* nearest, int n, int clusters, int dims) {
  int point = blockIdx.x * blockDim.x + threadIdx.x;
  if (point >= n) return;

  float bestDistance = INFINITY;
  int best = -1;
  for (int c = 0; c < clusters; c++) {
    float distance = 0;
    for (int d = 0; d < dims; d++) {
      float difference = features[d * n + point] - centers[c * dims + d];
      distance += difference * difference;
    }
    if (distance < bestDistance) {
      bestDistance = distance;
      best = c;
    }
  }
  nearest[point] = best;
}
