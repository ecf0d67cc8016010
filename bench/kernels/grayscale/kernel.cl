kernel void grayscale(global uchar* gray, global const uchar* rgb, int width, int height) {
  int col = get_global_id(0);
  int row = get_global_id(1);
  if (col < width && row < height) {
    int pixel = row * width + col;
    uchar r = rgb[3 * pixel], g = rgb[3 * pixel + 1], b = rgb[3 * pixel + 2];
    gray[pixel] = (uchar)(0.299f * r + 0.587f * g + 0.114f * b);
  }
}
