// Prints the milliseconds from `openDevice` until a kernel is ready.
import { f32, openDevice, ptr, u32 } from "rosehip";

const started = performance.now();
const device = await openDevice();
await device.compile({ name: "square", params: [ptr(f32), ptr(f32), u32], file: new URL("square.h", import.meta.url) });
console.log(performance.now() - started);
