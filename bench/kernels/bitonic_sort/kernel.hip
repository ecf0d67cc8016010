#define BLOCK 256

__global__ void bitonic_sort(const int* in, int* out) {
  __shared__ int keys[BLOCK];
  unsigned tid = threadIdx.x;
  keys[tid] = in[blockIdx.x * BLOCK + tid];
  __syncthreads();

  for (unsigned size = 2; size <= BLOCK; size *= 2) {
    for (unsigned stride = size / 2; stride > 0; stride /= 2) {
      unsigned partner = tid ^ stride;
      if (partner > tid) {
        int mine = keys[tid], theirs = keys[partner];
        bool ascending = (tid & size) == 0;
        if ((mine > theirs) == ascending) {
          keys[tid] = theirs;
          keys[partner] = mine;
        }
      }
      __syncthreads();
    }
  }
  out[blockIdx.x * BLOCK + tid] = keys[tid];
}
