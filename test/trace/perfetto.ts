/** Loads a trace into the engine of Perfetto's viewer, and queries it as the viewer does. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { runInNewContext } from "node:vm";
import protobuf from "protobufjs";

const Stream = protobuf
  .parse(
    `message Stream { repeated Call calls = 1; }
    message Call {
      enum Method { NONE = 0; APPEND = 1; FINALIZE = 2; QUERY = 3; }
      optional int64 seq = 1;
      optional Method request = 2;
      optional bytes trace = 101;
      optional Query query = 103;
      optional Appended appended = 201;
      optional Result result = 203;
    }
    message Query { optional string sql = 1; }
    message Appended { optional string error = 2; }
    message Result { optional string error = 2; repeated Batch batches = 3; }
    message Batch { optional string texts = 5; }`,
  )
  .root.lookupType("Stream");

/** The engine is written for a web worker. This gives the port that it listens on. */
async function startEngine(folder, onReply) {
  const port = { postMessage: onReply };
  const self = { location: { href: "" } };
  class XMLHttpRequest {
    open(_method, name) {
      this.response = readFileSync(join(folder, name));
    }
    send() {}
  }
  const worker = {
    self,
    XMLHttpRequest,
    console: { log() {}, warn() {} },
    performance,
    TextDecoder,
    Uint8Array,
    importScripts() {},
  };
  runInNewContext(readFileSync(join(folder, "engine_bundle.js"), "utf8"), worker);
  await setImmediate();
  self.onmessage({ data: port });
  return port;
}

/** Gives a function that runs a query of one text column. */
export async function openInPerfetto(folder, path) {
  const replies = [];
  const port = await startEngine(folder, (bytes) => replies.push(bytes));
  let seq = 0;
  const call = (request, fields) => {
    port.onmessage({
      data: Stream.encode(Stream.fromObject({ calls: [{ seq: seq++, request, ...fields }] })).finish(),
    });
    const { calls } = Stream.decode(Buffer.concat(replies.splice(0)));
    const error = calls.map(({ appended, result }) => appended?.error || result?.error).find(Boolean);
    if (error) throw new Error(error);
    return calls;
  };
  call("APPEND", { trace: readFileSync(path) });
  call("FINALIZE");
  return (sql) =>
    call("QUERY", { query: { sql } })
      .flatMap(({ result }) => result.batches)
      .flatMap(({ texts }) => texts.split("\0").slice(0, -1));
}
