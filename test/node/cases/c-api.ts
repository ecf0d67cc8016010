import assert from "node:assert/strict";
import * as hip from "rosehip/hip";
import { openStream } from "./support.ts";

export async function theCApiTakesStructsHandlesAndOutputs() {
  const { device, stream } = await openStream();
  const properties: hip.Fields<hip.hipDeviceProp_t> = {};
  hip.check(hip.hipGetDeviceProperties(properties, 0));
  assert.deepEqual([properties.name, properties.warpSize], [device.name, device.warpSize]);

  const memory: [hip.Pointer] = [null];
  const graph: [hip.Handle<"graph"> | null] = [null];
  const instance: [hip.Handle<"graphExec"> | null] = [null];
  hip.check(hip.hipMalloc(memory, 8));
  hip.check(hip.hipGraphCreate(graph, 0));
  const fill = { dst: memory[0], value: 3, elementSize: 4, width: 2, height: 1 };
  hip.check(hip.hipGraphAddMemsetNode([null], graph[0], null, 0, fill));
  hip.check(hip.hipGraphInstantiateWithFlags(instance, graph[0], 0));
  hip.check(hip.hipGraphLaunch(instance[0], stream.handle));
  await stream.synchronize();
  const result = new Int32Array(2);
  hip.check(hip.hipMemcpy(result, memory[0], 8, hip.hipMemcpyDeviceToHost));
  assert.deepEqual([...result], [3, 3]);

  assert.equal(hip.hipGetErrorName(hip.hipErrorNotReady), "hipErrorNotReady");
  assert.throws(() => hip.check(hip.hipSetDevice(99)), { code: "hipErrorInvalidDevice", errno: 101, reason: /99/ });
}
