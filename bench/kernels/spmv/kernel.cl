kernel void spmv(int rows, global const int* rowStart, global const int* columns, global const float* values,
                 global const float* x, global float* y) {
  int row = get_global_id(0);
  if (row < rows) {
    float sum = 0;
    for (int j = rowStart[row]; j < rowStart[row + 1]; j++) sum += values[j] * x[columns[j]];
    y[row] = sum;
  }
}
