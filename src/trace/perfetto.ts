/** Writes the few protobuf messages of Perfetto's trace format that describe tracks and their slices. */
import { writeFileSync } from "node:fs";

type Value = number | bigint | string | Message | { readonly fixed64: number } | undefined;
type Message = readonly (readonly [field: number, value: Value])[];

// The field numbers of perfetto_trace.proto.
const trace = { packet: 1 };
const packet = { timestamp: 8, sequence: 10, trackEvent: 11, trackDescriptor: 60 };
const trackDescriptor = { uuid: 1, name: 2, process: 3, thread: 4, parent: 5 };
const processDescriptor = { pid: 1, name: 6 };
const threadDescriptor = { pid: 1, tid: 2 };
const trackEvent = { annotation: 4, type: 9, track: 11, category: 22, name: 23, flow: 47, terminatingFlow: 48 };
const annotation = { string: 6, name: 10 };
const eventTypes = { begin: 1, end: 2, instant: 3 };

const wireTypes = { varint: 0, fixed64: 1, delimited: 2 };
const flushBytes = 1 << 16;

function pushVarint(bytes: number[], value: number | bigint): void {
  if (typeof value === "bigint") {
    for (; value > Number.MAX_SAFE_INTEGER; value >>= 7n) bytes.push(Number(value & 0x7fn) | 0x80);
  }
  let rest = Number(value);
  for (; rest > 0x7f; rest = Math.floor(rest / 0x80)) bytes.push(rest % 0x80 | 0x80);
  bytes.push(rest);
}

function encode(message: Message, bytes: number[] = []): number[] {
  for (const [field, value] of message) {
    if (value === undefined) continue;
    if (typeof value === "number" || typeof value === "bigint") {
      pushVarint(bytes, field * 8 + wireTypes.varint);
      pushVarint(bytes, value);
    } else if (typeof value === "object" && "fixed64" in value) {
      pushVarint(bytes, field * 8 + wireTypes.fixed64);
      for (let byte = 0; byte < 8; byte++) bytes.push(Math.floor(value.fixed64 / 256 ** byte) % 256);
    } else {
      const content = typeof value === "string" ? Buffer.from(value) : encode(value);
      pushVarint(bytes, field * 8 + wireTypes.delimited);
      pushVarint(bytes, content.length);
      for (const byte of content) bytes.push(byte);
    }
  }
  return bytes;
}

export type Track = number;
export type EventType = keyof typeof eventTypes;

export interface EventDetails {
  readonly name?: string;
  readonly category?: string;
  readonly notes?: Readonly<Record<string, string>>;
  /** An arrow runs from the event that starts an id to the one that ends it. */
  readonly startsArrows?: readonly number[];
  readonly endsArrows?: readonly number[];
}

export class PerfettoWriter {
  private pending: number[] = [];
  private readonly tracks = new Map<string, Track>();
  private lastArrow = 0;

  constructor(private readonly file: number) {}

  processTrack(pid: number, name: string): Track {
    const descriptor: Message = [[processDescriptor.pid, pid], [processDescriptor.name, name]];
    return this.track(`${pid}`, [[trackDescriptor.process, descriptor]]);
  }

  threadTrack(pid: number, tid: number): Track {
    const descriptor: Message = [[threadDescriptor.pid, pid], [threadDescriptor.tid, tid]];
    return this.track(`${pid} ${tid}`, [[trackDescriptor.thread, descriptor]]);
  }

  /** Tracks with the same key are one. */
  childTrack(parent: Track, key: string, name: string): Track {
    return this.track(`${parent}/${key}`, [[trackDescriptor.parent, parent], [trackDescriptor.name, name]]);
  }

  newArrow(): number {
    return ++this.lastArrow;
  }

  event(type: EventType, track: Track, time: bigint, details: EventDetails = {}): void {
    const { name, category, notes = {}, startsArrows = [], endsArrows = [] } = details;
    const event: Message = [
      [trackEvent.type, eventTypes[type]],
      [trackEvent.track, track],
      [trackEvent.name, name],
      [trackEvent.category, category],
      ...Object.entries(notes).map(([key, text]) => {
        return [trackEvent.annotation, [[annotation.name, key], [annotation.string, text]]] as const;
      }),
      ...startsArrows.map((fixed64) => [trackEvent.flow, { fixed64 }] as const),
      ...endsArrows.map((fixed64) => [trackEvent.terminatingFlow, { fixed64 }] as const),
    ];
    this.write([[packet.timestamp, time], [packet.trackEvent, event]]);
  }

  flush(): void {
    writeFileSync(this.file, Buffer.from(this.pending));
    this.pending = [];
  }

  private track(key: string, descriptor: Message): Track {
    if (!this.tracks.has(key)) {
      this.tracks.set(key, this.tracks.size + 1);
      this.write([[packet.trackDescriptor, [[trackDescriptor.uuid, this.tracks.size], ...descriptor]]]);
    }
    return this.tracks.get(key)!;
  }

  private write(content: Message): void {
    encode([[trace.packet, [[packet.sequence, 1], ...content]]], this.pending);
    if (this.pending.length >= flushBytes) this.flush();
  }
}
