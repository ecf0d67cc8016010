// Draws a detail of the Mandelbrot set to a PNG file:  node mandelbrot.js [FILE] [WIDTH]
import { writeFileSync } from "node:fs";
import { crc32, deflateSync } from "node:zlib";
import { f64, openDevice, ptr, u8, u32, vec } from "rosehip";

const file = process.argv[2] ?? "mandelbrot.png";
const width = Number(process.argv[3] ?? 1800);
const height = Math.round((width * 2) / 3);
const rgb = vec(u8, 3);

const device = await openDevice();
const draw = await device.compile({
  name: "draw",
  params: [ptr(rgb), u32, u32, vec(f64, 2), f64],
  source: `
    __global__ void draw(uchar3* pixels, unsigned width, unsigned height, double2 centre, double span) {
      unsigned column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
      if (column >= width || row >= height) return;
      double cx = centre.x + (column - width / 2.0) * span / width;
      double cy = centre.y - (row - height / 2.0) * span / width;
      double x = 0, y = 0;
      int steps = 0;
      for (; steps < 1000 && x * x + y * y < 256; steps++) {
        double next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
      }
      // How far the point overshot gives a fraction of a step, which smooths the bands.
      float phase = 0.55f * sqrtf(steps + 4 - log2f(log2f(x * x + y * y)));
      auto shade = [&](float shift) { return steps < 1000 ? 127.5f * (1 + cosf(phase + shift)) : 0; };
      pixels[row * width + column] = make_uchar3(shade(0), shade(0.7f), shade(1.3f));
    }`,
});

const stream = device.createStream();
const pixels = stream.alloc(rgb, width * height);
const started = performance.now();
const tiles = /** @type {const} */ ({ grid: [Math.ceil(width / 32), Math.ceil(height / 8)], block: [32, 8] });
stream.launch(draw, tiles, pixels, width, height, [-0.7453, 0.1127], 0.0065);
const image = await stream.read(pixels);
console.log(`Drew ${width} x ${height} pixels on ${device.name} in ${(performance.now() - started).toFixed(0)} ms.`);

/** @param {number[]} numbers */
const words = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer).swap32();

/** @param {string} type @param {Buffer} data */
function chunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([words(data.length), body, words(crc32(body))]);
}

// Each row of a PNG starts with a byte that names its filter, and 0 is none.
const rowBytes = width * rgb.size;
const rows = Buffer.alloc(height * (rowBytes + 1));
for (let row = 0; row < height; row++) {
  rows.set(image.subarray(row * rowBytes, (row + 1) * rowBytes), row * (rowBytes + 1) + 1);
}
const signature = Buffer.from("\x89PNG\r\n\x1a\n", "latin1");
const header = chunk("IHDR", Buffer.concat([words(width, height), Buffer.of(8, 2, 0, 0, 0)]));
writeFileSync(file, Buffer.concat([signature, header, chunk("IDAT", deflateSync(rows)), chunk("IEND", Buffer.of())]));
console.log(`Wrote ${file}`);
