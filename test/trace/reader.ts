import { readFileSync } from "node:fs";
import protobuf from "protobufjs";

// The part of Perfetto's schema that a trace uses.
const schema = `
  package perfetto.protos;
  message Trace { repeated TracePacket packet = 1; }
  message TracePacket {
    optional uint64 timestamp = 8;
    optional uint32 trusted_packet_sequence_id = 10;
    optional TrackEvent track_event = 11;
    optional TrackDescriptor track_descriptor = 60;
  }
  message TrackDescriptor {
    optional uint64 uuid = 1;
    optional string name = 2;
    optional ProcessDescriptor process = 3;
    optional ThreadDescriptor thread = 4;
    optional uint64 parent_uuid = 5;
  }
  message ProcessDescriptor { optional int32 pid = 1; optional string process_name = 6; }
  message ThreadDescriptor { optional int32 pid = 1; optional int32 tid = 2; }
  message DebugAnnotation { optional string string_value = 6; optional string name = 10; }
  message TrackEvent {
    enum Type { TYPE_UNSPECIFIED = 0; TYPE_SLICE_BEGIN = 1; TYPE_SLICE_END = 2; TYPE_INSTANT = 3; }
    repeated DebugAnnotation debug_annotations = 4;
    optional Type type = 9;
    optional uint64 track_uuid = 11;
    repeated string categories = 22;
    optional string name = 23;
    repeated fixed64 flow_ids = 47;
    repeated fixed64 terminating_flow_ids = 48;
  }`;

const Trace = protobuf.parse(schema).root.lookupType("perfetto.protos.Trace");

/** Builds slices as Perfetto does: events are sorted by time, and an end closes the latest slice of its track. */
export function readTrace(path) {
  const { packet } = Trace.toObject(Trace.decode(readFileSync(path)), { longs: Number, enums: String, arrays: true });
  const tracks = new Map(
    packet.flatMap(({ trackDescriptor: track }) => (track ? [[track.uuid, { ...track, open: [] }]] : [])),
  );
  const slices = [];
  const events = packet.filter(({ trackEvent }) => trackEvent).sort((a, b) => a.timestamp - b.timestamp);
  for (const { timestamp, trackEvent: event, trustedPacketSequenceId } of events) {
    if (!trustedPacketSequenceId) throw new Error("Perfetto drops an event that has no sequence");
    const track = tracks.get(event.trackUuid);
    const isEnd = event.type === "TYPE_SLICE_END";
    const parent = track.open.at(-1);
    const slice = isEnd ? track.open.pop() : { ...event, track, start: timestamp, parent, notes: {} };
    for (const { name, stringValue } of event.debugAnnotations) slice.notes[name] = stringValue;
    if (event.type === "TYPE_SLICE_BEGIN") track.open.push(slice);
    else slice.end = timestamp;
    if (!isEnd) slices.push(slice);
  }
  return {
    tracks: [...tracks.values()],
    named: (name) => slices.filter((slice) => slice.name === name),
    arrowsInto: ({ terminatingFlowIds: ids }) => slices.filter(({ flowIds }) => flowIds.some((id) => ids.includes(id))),
  };
}
