// Three tasks, each as plain JavaScript and as a kernel. Both take a Float32Array and give one.

export interface Task {
  name: string;
  /** The side of the square input and output. */
  side: number;
  plain(input: Float32Array, side: number): Float32Array;
  /** The body of a kernel that sets `result` for `x` and `y`, from `in` and `side`. */
  kernel: string;
}

const mandelbrot: Task = {
  name: "Mandelbrot, 1024²",
  side: 1024,
  plain(_, side) {
    const output = new Float32Array(side * side);
    for (let y = 0; y < side; y++) {
      for (let x = 0; x < side; x++) {
        const [cx, cy] = [(3 * x) / side - 2, (3 * y) / side - 1.5];
        let steps = 0;
        for (let re = 0, im = 0; steps < 256 && re * re + im * im < 4; steps++) {
          const next = re * re - im * im + cx;
          im = 2 * re * im + cy;
          re = next;
        }
        output[y * side + x] = steps;
      }
    }
    return output;
  },
  kernel: `
    double cx = 3.0 * x / side - 2, cy = 3.0 * y / side - 1.5;
    int steps = 0;
    for (double re = 0, im = 0; steps < 256 && re * re + im * im < 4; steps++) {
      double next = re * re - im * im + cx;
      im = 2 * re * im + cy;
      re = next;
    }
    result = steps;`,
};

const matrixSquare: Task = {
  name: "Matrix product, 512²",
  side: 512,
  // The loops are in the order that suits a cache.
  plain(input, side) {
    const output = new Float32Array(side * side);
    for (let y = 0; y < side; y++) {
      for (let k = 0; k < side; k++) {
        const factor = input[y * side + k];
        for (let x = 0; x < side; x++) output[y * side + x] += factor * input[k * side + x];
      }
    }
    return output;
  },
  kernel: "for (int k = 0; k < side; k++) result += in[y * side + k] * in[k * side + x];",
};

const blur: Task = {
  name: "7 × 7 blur, 2048²",
  side: 2048,
  plain(input, side) {
    const output = new Float32Array(side * side);
    for (let y = 3; y < side - 3; y++) {
      for (let x = 3; x < side - 3; x++) {
        let sum = 0;
        for (let dy = -3; dy <= 3; dy++) {
          for (let dx = -3; dx <= 3; dx++) sum += input[(y + dy) * side + x + dx];
        }
        output[y * side + x] = sum / 49;
      }
    }
    return output;
  },
  kernel: `
    if (x >= 3 && x < side - 3 && y >= 3 && y < side - 3) {
      for (int dy = -3; dy <= 3; dy++) {
        for (int dx = -3; dx <= 3; dx++) result += in[(y + dy) * side + x + dx];
      }
      result /= 49;
    }`,
};

export const tasks = [mandelbrot, matrixSquare, blur];
