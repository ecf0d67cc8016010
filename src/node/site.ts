import * as constants from "../api/generated/constants.ts";
import { check } from "./error.ts";
import * as hip from "./calls.ts";
import { outInteger, outPointer } from "./outputs.ts";
import { support } from "./support.ts";

/** What one thread keeps for one device. */
export class Site {
  readonly pool: bigint;
  /** The devices whose memory this one's kernels may use. */
  readonly peers = new Set<Site>([this]);
  private readonly spareEvents: bigint[] = [];

  constructor(readonly id: number) {
    support();
    this.pool = outPointer((out) => hip.hipDeviceGetDefaultMemPool(out, id));
    // Else each wait would give the pool's free memory back to the system.
    check(hip.hipMemPoolSetAttribute(this.pool, constants.hipMemPoolAttrReleaseThreshold, BigInt64Array.of(-1n)));
  }

  /** Runs calls that act on the current device, and leaves the thread's choice of it as it was. */
  run<T>(calls: () => T): T {
    const current = outInteger(hip.hipGetDevice);
    if (current === this.id) return calls();
    check(hip.hipSetDevice(this.id));
    try {
      return calls();
    } finally {
      hip.hipSetDevice(current);
    }
  }

  takeEvent(): bigint {
    const spare = this.spareEvents.pop();
    if (spare) return spare;
    const event = this.run(() =>
      outPointer((out) => hip.hipEventCreateWithFlags(out, constants.hipEventDisableTiming)),
    );
    support().own("hipEventDestroy", event);
    return event;
  }

  recycleEvent(event: bigint): void {
    this.spareEvents.push(event);
  }
}

const sites = new Map<number, Site>();

export function siteOf(id: number): Site {
  const site = sites.get(id) ?? new Site(id);
  sites.set(id, site);
  return site;
}
