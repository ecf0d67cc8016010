// Threads that share streams, events and arrays. A function whose name ends in "Worker" is a worker's part.
import assert from "node:assert/strict";
import { once } from "node:events";
import { parentPort } from "node:worker_threads";
import { adopt, countDevices, i32, openDevice, u8 } from "rosehip";
import type { I32, SharedArray, SharedEvent, SharedHostArray, SharedStream } from "rosehip";
import { compileAdd, hold, inWorkers, one, openStream, startWorker, until } from "./support.ts";

export async function callbacksOfManyThreadsFollowACopy() {
  const { device, stream } = await openStream();
  const [result, calls] = [device.allocPinned(i32, 1), new Int32Array(new SharedArrayBuffer(4))];
  result.data[0] = 0;
  stream.copy(result, stream.upload(i32, [42]));
  await inWorkers(4, "callbackWorker", () => ({ stream: stream.share(), result: result.share(), calls }));
  assert.equal(calls[0], 1000);
}

export async function callbackWorker(shared: {
  stream: SharedStream;
  result: SharedHostArray<I32>;
  calls: Int32Array;
}) {
  const [stream, result] = [adopt(shared.stream), adopt(shared.result)];
  for (let index = 0; index < 250; index++) stream.addCallback(() => Atomics.add(shared.calls, 0, result.data[0] / 42));
}

export async function aMaskedStreamCallsBackUnprompted() {
  const device = await openDevice();
  const stream = device.createStream({ computeUnits: [0] });
  assert.deepEqual(stream.computeUnits, [0]);
  assert.equal(device.createStream().computeUnits.length, device.computeUnitCount);
  assert.throws(() => device.createStream({ computeUnits: [device.computeUnitCount] }), RangeError);
  const sum = device.allocPinned(i32, 1);
  sum.data[0] = 1;
  stream.launch(await compileAdd(device), one, sum, 2);
  assert.equal(await new Promise((resolve) => stream.addCallback(() => resolve(sum.data[0]))), 3);
}

export async function threadsRecordOneEventAtOnce() {
  const { device, stream } = await openStream();
  await compileAdd(device);
  const [event, sum] = [device.createEvent(), stream.upload(i32, [0])];
  await stream.synchronize();
  await inWorkers(3, "eventWorker", () => ({ stream: stream.share(), event: event.share(), sum: sum.share() }));
  assert(event.isReached);
  assert.equal((await stream.read(sum))[0], 150);
}

export async function eventWorker(shared: { stream: SharedStream; event: SharedEvent; sum: SharedArray<I32> }) {
  const [stream, event, sum] = [adopt(shared.stream), adopt(shared.event), adopt(shared.sum)];
  const { device, stream: reader } = await openStream();
  const add = await compileAdd(device);
  for (let round = 1; round <= 50; round++) {
    stream.launch(add, one, sum, 1);
    stream.record(event);
    stream.wait(event);
    await event.synchronize();
    assert((await reader.read(sum))[0] >= round);
  }
}

export async function anotherThreadAddsToACapture() {
  const { device, stream } = await openStream();
  const [input, output] = [device.allocPinned(i32, 1), device.allocPinned(i32, 1)];
  stream.beginCapture();
  stream.copy(output, input);
  await inWorkers(1, "captureWorker", () => ({ stream: stream.share(), output: output.share() }));
  const seen: number[] = [];
  stream.addCallback(() => seen.push(output.data[0]));
  const graph = stream.endCapture();
  for (const value of [1, 2, 3]) {
    input.data[0] = value;
    stream.replay(graph);
    await stream.synchronize();
  }
  assert.deepEqual(seen, [11, 12, 13]);
}

export async function captureWorker(shared: { stream: SharedStream; output: SharedHostArray<I32> }) {
  using add = await compileAdd(await openDevice());
  adopt(shared.stream).launch(add, one, adopt(shared.output), 10);
}

export async function threadsCopyAcrossDevices() {
  const { stream } = await openStream();
  const [source, results] = [stream.upload(i32, [1, 2, 3, 4]), stream.alloc(i32, 4)];
  await stream.synchronize();
  const count = await countDevices();
  await inWorkers(4, "copyWorker", (index) => ({
    id: index % count,
    from: source.subarray(index, index + 1).share(),
    to: results.subarray(index, index + 1).share(),
  }));
  assert.deepEqual([...(await stream.read(results))], [111, 112, 113, 114]);
}

export async function copyWorker(shared: { id: number; from: SharedArray<I32>; to: SharedArray<I32> }) {
  const { device, stream } = await openStream(shared.id);
  const add = await compileAdd(device);
  const [local, to] = [stream.alloc(i32, 1), adopt(shared.to)];
  stream.copy(local, adopt(shared.from));
  stream.launch(add, one, local, 10);
  stream.copy(to, local);
  if (shared.id !== 0) assert.throws(() => stream.launch(add, one, to, 100), { code: "hipErrorPeerAccessNotEnabled" });
  device.enablePeerAccess(await openDevice(0));
  stream.launch(add, one, to, 100);
}

export async function aTerminatedWorkerFreesItsStreamAndItsMemory() {
  const { device, stream } = await openStream();
  const result = stream.upload(i32, [0]);
  const worker = startWorker("doomedWorker", { stream: stream.share(), result: result.share() });
  await once(worker, "message");
  assert(device.memoryUsage().inUse >= 64 << 20);
  await worker.terminate();
  assert.equal((await stream.read(result))[0], 5);
  await until(() => device.memoryUsage().inUse < 64 << 20);
}

export async function doomedWorker(shared: { stream: SharedStream; result: SharedArray<I32> }) {
  const stream = adopt(shared.stream);
  const large = stream.alloc(u8, 64 << 20);
  hold(stream);
  stream.write(adopt(shared.result), [5]);
  parentPort!.postMessage("queued");
  await stream.read(large.subarray(0, 1000));
}

export async function whatIsGoneCannotBeAdopted() {
  const event = (await openDevice()).createEvent();
  const shared = event.share();
  const again = adopt(shared);
  event.dispose();
  assert(again.isReached);
  again.dispose();
  assert.throws(() => adopt(shared), /disposed/);
}
