// Filters a long recording in pieces, copying some while another is filtered:  node pipeline.js [MILLION_SAMPLES]
import { f32, openDevice, ptr, u32 } from "rosehip";

const length = Number(process.argv[2] ?? 32) * 1e6;
const [pieceLength, taps] = [500_000, 64];

const device = await openDevice();
const smooth = await device.compile({
  name: `smooth<${taps}>`,
  params: [ptr(f32), ptr(f32), u32],
  source: `
    template <int taps>
    __global__ void smooth(float* __restrict__ out, const float* __restrict__ in, unsigned count) {
      unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i >= count) return;
      float sum = 0;
      for (int tap = 0; tap < taps; tap++) sum += in[i + tap] * min(tap + 1, taps - tap);
      out[i] = sum / (taps / 2 * (taps / 2 + 1));
    }`,
});

// Only copies to and from pinned memory overlap with kernels.
const input = device.allocPinned(f32, length + taps);
const samples = input.data;
for (let at = 0; at < samples.length; at++) samples[at] = Math.sin(at / 500) + Math.random() - 0.5;

/**
 * Deals the pieces out to some streams, each of which copies in, filters and copies out.
 * @param {number} streamCount
 */
async function filter(streamCount) {
  const output = device.allocPinned(f32, length);
  output.data.fill(0);
  const streams = Array.from({ length: streamCount }, () => device.createStream());
  const started = performance.now();
  for (let start = 0; start < length; start += pieceLength) {
    const stream = streams[(start / pieceLength) % streamCount];
    const count = Math.min(pieceLength, length - start);
    const [raw, filtered] = [stream.alloc(f32, count + taps), stream.alloc(f32, count)];
    stream.copy(raw, input.subarray(start, start + count + taps));
    stream.launch(smooth, { grid: Math.ceil(count / 256), block: 256 }, filtered, raw, count);
    stream.copy(output.subarray(start, start + count), filtered);
    // The pool hands their memory to the stream's next piece.
    raw.dispose();
    filtered.dispose();
  }
  await device.synchronize();
  const milliseconds = performance.now() - started;
  await Promise.all(streams.map((stream) => stream.dispose()));
  return { milliseconds, result: output.data };
}

await filter(3); // Fills the pool, so that neither timed run pays for that.
const serial = await filter(1);
const overlapped = await filter(3);
console.log(`One stream: ${serial.milliseconds.toFixed(1)} ms. Three: ${overlapped.milliseconds.toFixed(1)} ms.`);
if (serial.result.some((value, at) => value !== overlapped.result[at])) throw new Error("the results differ");
console.log(`Both give the same samples on ${device.name}.`);
