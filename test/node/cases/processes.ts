// Cases that need a process of their own.
import assert from "node:assert/strict";
import { i32, ptr, u8 } from "rosehip";
import { compileAdd, one, openStream, until } from "./support.ts";

export async function aFaultRejectsTheWait() {
  const { device, stream } = await openStream();
  const source = "__global__ void faulty(int* out) { *(volatile int*)out = 1; }";
  stream.launch(await device.compile({ name: "faulty", params: [ptr(i32)], source }), one, null);
  await assert.rejects(stream.synchronize(), { name: "HipError", code: "hipErrorIllegalAddress", reason: /faulty/ });
  await stream.dispose();
}

export async function pendingWorkKeepsTheProcessAlive() {
  const { device, stream } = await openStream();
  const add = await compileAdd(device);
  const sum = device.allocPinned(i32, 1);
  sum.data[0] = 0;
  for (let launch = 0; launch < 20000; launch++) stream.launch(add, one, sum, 1);
  process.exitCode = 1;
  stream.addCallback(() => (process.exitCode = sum.data[0] === 20000 ? 0 : 2));
}

export async function forgottenArraysAreFreedOnCollection() {
  const { device, stream } = await openStream();
  for (let index = 0; index < 4; index++) stream.alloc(u8, 8 << 20);
  assert(device.memoryUsage().inUse >= 8 << 20);
  await until(() => {
    gc!();
    return device.memoryUsage().inUse === 0;
  });
}
