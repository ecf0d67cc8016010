/** Reads the log that native/trace/log.h describes. */
import { closeSync, openSync, readSync } from "node:fs";

const logVersion = 1;
const chunkBytes = 1 << 20;
const headerBytes = 48;

const kinds = [
  "process",
  "name",
  "begin",
  "end",
  "mark",
  "rangeStart",
  "rangeStop",
  "queue",
  "work",
  "finished",
  "record",
  "wait",
] as const;

export interface LogRecord {
  readonly kind: (typeof kinds)[number];
  readonly thread: number;
  /** In nanoseconds. */
  readonly time: bigint;
  readonly id: number;
  readonly queue: number;
  readonly value: number;
  readonly name: string | undefined;
  readonly text: string;
}

function* recordBytes(path: string): Generator<Buffer> {
  const file = openSync(path, "r");
  try {
    const chunk = Buffer.alloc(chunkBytes);
    while (readSync(file, chunk) === chunkBytes) {
      for (let at = 0; at + headerBytes < chunkBytes; ) {
        const size = chunk.readUInt32LE(at);
        if (size <= headerBytes) break;
        yield chunk.subarray(at, (at += size));
      }
    }
  } finally {
    closeSync(file);
  }
}

/** Holds one chunk at a time, however long the log is. */
export function* readLog(path: string): Generator<LogRecord> {
  const names = new Map<number, string>();
  for (const bytes of recordBytes(path)) {
    const kind = kinds[bytes.readUInt32LE(4)];
    const text = bytes.toString("utf8", headerBytes, bytes.indexOf(0, headerBytes));
    const [id, queue, value] = [24, 32, 40].map((at) => Number(bytes.readBigUInt64LE(at)));
    if (kind === "process" && value !== logVersion) {
      throw new Error(`${text} ran on another version of rosehip's library, whose log has version ${value}`);
    }
    if (kind === "name") names.set(bytes.readUInt32LE(12), text);
    const name = names.get(bytes.readUInt32LE(12));
    yield { kind, thread: bytes.readUInt32LE(8), time: bytes.readBigUInt64LE(16), id, queue, value, name, text };
  }
}
