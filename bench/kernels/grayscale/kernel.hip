__global__ void grayscale(unsigned char* gray, const unsigned char* rgb, int width, int height) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (col < width && row < height) {
    int pixel = row * width + col;
    unsigned char r = rgb[3 * pixel], g = rgb[3 * pixel + 1], b = rgb[3 * pixel + 2];
    gray[pixel] = (unsigned char)(0.299f * r + 0.587f * g + 0.114f * b);
  }
}
