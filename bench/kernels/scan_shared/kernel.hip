#define BLOCK 256

__global__ void scan_shared(const int* in, int* out, int n) {
  __shared__ int temp[BLOCK];
  int tid = threadIdx.x;
  int i = blockIdx.x * BLOCK + tid;
  temp[tid] = i < n ? in[i] : 0;
  __syncthreads();

  for (int offset = 1; offset < BLOCK; offset *= 2) {
    int earlier = tid >= offset ? temp[tid - offset] : 0;
    __syncthreads();
    temp[tid] += earlier;
    __syncthreads();
  }
  if (i < n) out[i] = temp[tid];
}
