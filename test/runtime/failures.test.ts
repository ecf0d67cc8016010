import { crc32 } from "node:zlib";
import { expect, test } from "vitest";
import { codeObjectHeader, codeObjectMagic, codeObjectVersion } from "../../src/api/code-object.ts";
import { errorCodes } from "../../src/api/errors.ts";
import { World } from "./model/world.ts";

function codeObject() {
  const kernels = [{ name: "kernel", params: [], argumentBytes: 0, staticSharedBytes: 0, maxThreadsPerBlock: 1024 }];
  const variables = [{ name: "variable", size: 4, kind: "managed" }];
  const builds = [{ arch: "gfx1030", waveSize: 32, kernels, variables, cpu: { offset: 0, size: 0 } }];
  const manifest = Buffer.from(JSON.stringify({ builds }));
  const header = Buffer.alloc(codeObjectHeader.size);
  header.write(codeObjectMagic);
  header.writeUInt32LE(codeObjectVersion, codeObjectHeader.version);
  header.writeUInt32LE(crc32(manifest), codeObjectHeader.checksum);
  header.writeUInt32LE(header.length + manifest.length, codeObjectHeader.totalBytes);
  header.writeUInt32LE(manifest.length, codeObjectHeader.manifestBytes);
  return Buffer.concat([header, manifest]);
}

/** A program that tries a call once more if it fails, and frees all that it made. */
function* persistentProgram(world, errors) {
  const { call, make, out } = world.newThread();
  function* insist(name, ...args) {
    try {
      return yield* make(name, ...args);
    } catch (error) {
      errors.push(error.code ?? error);
      return yield* make(name, ...args);
    }
  }
  yield* call("attachThread");
  const stream = yield* insist("hipStreamCreate");
  const memory = yield* insist("hipMalloc", 100);
  const module = yield* insist("hipModuleLoadData", world.memory.place(codeObject()));
  const kernel = yield* insist("hipModuleGetFunction", module, world.memory.place("kernel"));
  yield* call("hipModuleLaunchKernel", kernel, 1, 1, 1, 1, 1, 1, 0, stream, 0, 0);
  yield* call("hipStreamBeginCapture", stream, 0);
  yield* call("hipMemsetAsync", memory, 0, 100, stream);
  yield* call("hipStreamEndCapture", stream, out);
  const graph = world.memory.readU64(out);
  const instance = yield* insist("hipGraphInstantiateWithFlags", graph, 0);
  yield* call("hipGraphLaunch", instance, stream);

  yield* call("hipGraphExecDestroy", instance);
  yield* call("hipGraphDestroy", graph);
  yield* call("hipModuleUnload", module);
  yield* call("hipFree", memory);
  yield* call("hipStreamDestroy", stream);
}

function runFailing(callNumber) {
  const world = new World();
  const errors = [];
  world.engine.failAfter = callNumber;
  world.run([persistentProgram(world, errors)]);
  const left = { objects: world.engine.liveKinds(), hostBlocks: world.memory.live.size };
  return { errors, left, calls: callNumber - world.engine.failAfter };
}

test("whichever engine call fails, the program gets its error, can go on, and leaks nothing", () => {
  const clean = runFailing(1000);
  // What is left is the null stream's queue and the runtime's own.
  expect(clean).toMatchObject({ errors: [], left: { objects: ["queue", "queue"], hostBlocks: 0 } });
  expect(clean.calls).toBeGreaterThan(8);
  for (let callNumber = 1; callNumber <= clean.calls; callNumber++) {
    const expected = { errors: [errorCodes.hipErrorOutOfMemory], left: clean.left };
    expect(runFailing(callNumber), `call ${callNumber}`).toMatchObject(expected);
  }
});
