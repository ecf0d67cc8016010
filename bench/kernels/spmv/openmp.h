// The rows are too short for vectors to pay.
void solve(Problem& p) {
  const int *rowStart = p.rowStart.device, *columns = p.columns.device;
  const float *values = p.values.device, *x = p.x.device;
#pragma omp parallel for schedule(dynamic, 2048) firstprivate(rowStart, columns, values, x)
  for (int row = 0; row < Problem::rows; row++) {
    float sum = 0;
    for (int j = rowStart[row]; j < rowStart[row + 1]; j++) sum += values[j] * x[columns[j]];
    p.y.device[row] = sum;
  }
}
