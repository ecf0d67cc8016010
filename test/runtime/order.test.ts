import assert from "node:assert";
import fc from "fast-check";
import { test } from "vitest";
import { hipStreamCaptureModeRelaxed, hipStreamNonBlocking } from "../../src/api/generated/constants.ts";
import { World } from "./model/world.ts";

const hostFunction = 0x1000;
const perThreadHandle = 2;

function addAll(set, values) {
  for (const value of values) set.add(value);
}

function assertSubset(smaller, larger, message) {
  for (const value of smaller) assert(larger.has(value), `${message}: ${value}`);
}

/** HIP's rules of order, stated directly: each stream and event has the set of work that comes before its end. */
class Rules {
  nullStream = { handle: 0, before: new Set() };
  streams = [];
  events = [];
  graphs = [];
  blocking = [];
  workCount = 0;

  newStream(handle, isBlocking) {
    const stream = { handle, isBlocking, before: new Set() };
    if (isBlocking) this.blocking.push(stream);
    return stream;
  }

  use(stream) {
    if (stream.isBlocking) addAll(stream.before, this.nullStream.before);
    if (stream === this.nullStream) for (const other of this.blocking) addAll(stream.before, other.before);
    return stream.before;
  }
}

/** Captures a random fork and join, and checks that the engine's graph has exactly its order. */
function* captureGraph({ call, make, out }, world, picks) {
  const lanes = [];
  for (let count = 0; count < 3; count++) {
    lanes.push({ handle: yield* make("hipStreamCreateWithFlags", hipStreamNonBlocking), before: new Set() });
  }
  const event = yield* make("hipEventCreate");
  const expected = [];
  function* follow(later, earlier) {
    yield* call("hipEventRecord", event, earlier.handle);
    yield* call("hipStreamWaitEvent", later.handle, event, 0);
    addAll(later.before, earlier.before);
  }
  const [origin, ...forks] = lanes;
  yield* call("hipStreamBeginCapture", origin.handle, hipStreamCaptureModeRelaxed);
  for (const fork of forks) yield* follow(fork, origin);
  for (const pick of [0, ...picks]) {
    const lane = lanes[pick % 3];
    if (pick >= 9) yield* follow(lane, lanes[Math.floor(pick / 3) % 3]);
    yield* call("hipLaunchHostFunc", lane.handle, hostFunction, BigInt(expected.length));
    lane.before.add(expected.push(new Set(lane.before)) - 1);
  }
  for (const fork of forks) yield* follow(origin, fork);
  yield* call("hipStreamEndCapture", origin.handle, out);

  const graph = world.memory.readU64(out);
  const handle = yield* make("hipGraphInstantiateWithFlags", graph, 0);
  const closures = [];
  for (const { command, dependencies } of world.engine.latestGraph.nodes) {
    const before = new Set(dependencies.flatMap((earlier) => closures[earlier]));
    assert.deepEqual(before, expected[command.data]);
    closures.push([...before, Number(command.data)]);
  }
  assert.equal(closures.length, expected.length);
  yield* call("hipGraphDestroy", graph);
  yield* call("hipEventDestroy", event);
  for (const lane of lanes) yield* call("hipStreamDestroy", lane.handle);
  return handle;
}

function* runThread(world, rules, actions) {
  const thread = world.newThread();
  const { call, make } = thread;
  const { finished, orderedBefore } = world.engine;
  const own = rules.newStream(perThreadHandle, true);

  function* enqueue(stream, name, ...args) {
    const before = rules.use(stream);
    yield* call(name, ...args);
    const work = rules.workCount++;
    assertSubset(before, new Set([...orderedBefore[work], ...finished]), `work ${work} does not wait for`);
    assertSubset(orderedBefore[work], before, `work ${work} needlessly waits for`);
    before.add(work);
  }

  function* wait(awaited, name, ...args) {
    const expected = [...awaited];
    if ((yield* call(name, ...args)) === 0) assertSubset(expected, finished, `${name} did not wait for`);
  }

  const remove = (list, entry) => list.includes(entry) && list.splice(list.indexOf(entry), 1);
  const steps = {
    *createStream({ other }) {
      rules.streams.push(rules.newStream(yield* make("hipStreamCreateWithFlags", other % 2), other % 2 === 0));
    },
    *createEvent() {
      rules.events.push({ handle: yield* make("hipEventCreate"), before: new Set() });
    },
    *capture({ picks }) {
      rules.graphs.push(yield* captureGraph(thread, world, picks));
    },
    work: ({ stream }) => enqueue(stream, "hipLaunchHostFunc", stream.handle, hostFunction, 0n),
    launchGraph: ({ stream, graph }) => graph && enqueue(stream, "hipGraphLaunch", graph, stream.handle),
    *record({ stream, event }) {
      if (!event) return;
      Object.assign(event, { stream, before: new Set(rules.use(stream)) });
      yield* call("hipEventRecord", event.handle, stream.handle);
    },
    *waitEvent({ stream, event }) {
      if (event?.stream && event.stream !== stream) addAll(rules.use(stream), event.before);
      if (event) yield* call("hipStreamWaitEvent", stream.handle, event.handle, 0);
    },
    waitForStream: ({ stream }) =>
      wait(stream === rules.nullStream ? rules.use(stream) : stream.before, "hipStreamSynchronize", stream.handle),
    waitForEvent: ({ event }) => event && wait(event.before, "hipEventSynchronize", event.handle),
    queryEvent: ({ event }) => event && wait(event.before, "hipEventQuery", event.handle),
    waitForDevice: () => wait(orderedBefore.keys(), "hipDeviceSynchronize"),
    destroyStream: ({ stream }) =>
      remove(rules.streams, stream) && wait(stream.before, "hipStreamDestroy", stream.handle),
    destroyEvent: ({ event }) => remove(rules.events, event) && call("hipEventDestroy", event.handle),
    destroyGraph: ({ graph }) => remove(rules.graphs, graph) && call("hipGraphExecDestroy", graph),
  };

  yield* call("attachThread");
  for (const { kind, one, other, picks } of [...openingActions, ...actions]) {
    const streams = [rules.nullStream, own, ...rules.streams];
    const pick = (list) => list[other % list.length];
    const stream = streams[one % streams.length];
    yield* steps[kind]({ stream, other, picks, event: pick(rules.events), graph: pick(rules.graphs) }) || [];
    yield;
  }
  yield* wait(own.before, "detachThread");
}

function* destroyAll(world, rules) {
  const { call } = world.newThread();
  yield* call("attachThread");
  for (const { handle } of rules.streams) yield* call("hipStreamDestroy", handle);
  for (const { handle } of rules.events) yield* call("hipEventDestroy", handle);
  for (const handle of rules.graphs) yield* call("hipGraphExecDestroy", handle);
}

const openingActions = ["createStream", "createEvent"].map((kind) => ({ kind, one: 0, other: 0 }));
const common = ["work", "work", "record", "waitEvent", "launchGraph"];
const rare = ["createStream", "createEvent", "capture", "destroyStream", "destroyEvent", "destroyGraph"];
const waits = ["waitForStream", "waitForEvent", "queryEvent", "waitForDevice"];
const action = fc.record({
  kind: fc.constantFrom(...common, ...common, ...common, ...rare, ...waits),
  one: fc.nat(11),
  other: fc.nat(11),
  picks: fc.array(fc.nat(17), { maxLength: 8 }),
});
const threads = fc.array(fc.array(action, { maxLength: 40, size: "max" }), { minLength: 1, maxLength: 4 });

test("random programs on several threads keep exactly HIP's order, and leak nothing", () => {
  const property = fc.property(threads, fc.integer({ min: 1, max: 2 ** 30 }), (programs, seed) => {
    const world = new World();
    const rules = new Rules();
    const random = (count) => (seed = (seed * 48271) % 0x7fffffff) % count;
    // Threads come first in the list, and favouring them lets work pile up.
    const choose = (count) => Math.min(random(count), random(count), random(count));
    world.run(programs.map((actions) => runThread(world, rules, actions)), choose);
    world.run([destroyAll(world, rules)]);
    assert.deepEqual(world.engine.liveKinds(), ["queue"]);
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.ROSEHIP_TEST_RUNS ?? 400) });
});
