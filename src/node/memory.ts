/** The allocations behind arrays, and the pinned memory that copies pass through. */
import * as constants from "../api/generated/constants.ts";
import { requireHostSize } from "./codec.ts";
import * as hip from "./calls.ts";
import { Claim, Resource, type Disposal } from "./lifetime.ts";
import { outPointer } from "./outputs.ts";
import { siteOf, type Site } from "./site.ts";
import { support } from "./support.ts";
import type { Timeline } from "./timeline.ts";

export type MemoryKind = "device" | "pinned" | "managed";

/** Describes an allocation, to any thread. */
export interface Extent {
  readonly memory: MemoryKind;
  readonly deviceId: number;
  readonly start: bigint;
  readonly bytes: number;
}

const ownStream = BigInt(constants.hipStreamPerThread);

function destructorOf(memory: MemoryKind): "hipFree" | "hipHostFree" {
  return memory === "pinned" ? "hipHostFree" : "hipFree";
}

/** Errors are dropped, as there are none but an earlier fault, which every wait reports. */
function disposalOf({ memory, deviceId, start, bytes }: Extent): Disposal {
  const leave = () => support().buffers.addExternalBytes(-bytes);
  if (memory !== "device") return { leave, destroy: () => support().destroyInBackground(destructorOf(memory), start) };
  return {
    leave,
    destroy: () => siteOf(deviceId).run(() => hip.hipFreeAsync(start, ownStream)),
    destroyInOrder: (timeline) =>
      timeline.isOpen && !timeline.isShared && !timeline.recording && hip.hipFreeAsync(start, timeline.handle) === 0,
  };
}

/** A typed array keeps its allocation from being collected. */
const allocationsByBuffer = new WeakMap<ArrayBuffer, Allocation>();

/** What an array and its views share. */
export class Allocation extends Resource {
  readonly site: Site;
  private shown: ArrayBuffer | undefined = undefined;

  constructor(
    readonly extent: Extent,
    sharedId?: number,
  ) {
    const disposal = disposalOf(extent);
    super(sharedId ? Claim.ownToo(sharedId, disposal) : Claim.own(destructorOf(extent.memory), extent.start, disposal));
    this.site = siteOf(extent.deviceId);
    support().buffers.addExternalBytes(extent.bytes);
  }

  /** The memory itself, for the host. */
  get buffer(): ArrayBuffer {
    if (this.shown) return this.shown;
    this.shown = support().buffers.view(Number(this.extent.start), this.extent.bytes);
    allocationsByBuffer.set(this.shown, this);
    return this.shown;
  }

  override dispose(): void {
    if (this.shown) support().buffers.detach(this.shown);
    this.shown = undefined;
    super.dispose();
  }
}

/** An empty array still gets an address of its own. */
export function allocateOnDevice(timeline: Timeline, size: number): Allocation {
  const { site, handle } = timeline;
  const bytes = Math.max(size, 1);
  const start = outPointer((out) => hip.hipMallocFromPoolAsync(out, bytes, site.pool, handle));
  const allocation = new Allocation({ memory: "device", deviceId: site.id, start, bytes });
  timeline.use(allocation.claim);
  return allocation;
}

export function allocateForHost(site: Site, memory: "pinned" | "managed", size: number): Allocation {
  requireHostSize(size);
  const bytes = Math.max(size, 1);
  const allocate = (out: ArrayBufferView) =>
    memory === "pinned"
      ? hip.hipHostMalloc(out, bytes, constants.hipHostMallocPortable)
      : hip.hipMallocManaged(out, bytes, constants.hipMemAttachGlobal);
  return new Allocation({ memory, deviceId: site.id, start: site.run(() => outPointer(allocate)), bytes });
}
