import * as constants from "../api/generated/constants.ts";
import { check } from "./error.ts";
import * as hip from "./calls.ts";
import { Claim, Resource } from "./lifetime.ts";
import { outFloat } from "./outputs.ts";
import type { Recording } from "./recording.ts";
import type { Site } from "./site.ts";
import { support } from "./support.ts";
import { createTimeline, waitFor, type Timeline, type WaitOptions } from "./timeline.ts";

/** What `share()` gives, to send to another thread's `adopt`. */
export interface SharedEvent {
  readonly shared: "event";
  readonly id: number;
  readonly deviceId: number;
  readonly handle: bigint;
}

const maxSpareWatchers = 16;

/** Idle streams. An event is awaited through a stream of its own, so that no wait holds up another. */
const spareWatchers: { timeline: Timeline; id: number }[] = [];

function watch(site: Site, event: bigint): ReturnType<Timeline["drained"]> {
  const index = spareWatchers.findIndex(({ timeline }) => timeline.site === site);
  const [spare] = index < 0 ? [] : spareWatchers.splice(index, 1);
  const timeline =
    spare?.timeline ?? createTimeline(site, (out) => hip.hipStreamCreateWithFlags(out, constants.hipStreamNonBlocking));
  const id = spare?.id ?? support().own("hipStreamDestroy", timeline.handle);
  check(hip.hipStreamWaitEvent(timeline.handle, event, 0));
  timeline.advance();
  return timeline.drained().finally(() => {
    if (spareWatchers.length < maxSpareWatchers) spareWatchers.push({ timeline, id });
    else if (support().disown(id)) hip.hipStreamDestroy(timeline.handle);
  });
}

/** A point in a stream, which other streams and the program can wait for. */
export class DeviceEvent extends Resource {
  /** @internal The capture in which this thread last recorded it. */
  recording: Recording | undefined = undefined;
  readonly #site: Site;
  readonly #handle: bigint;

  /** @internal */
  constructor(site: Site, handle: bigint, sharedId?: number) {
    const disposal = { destroy: () => hip.hipEventDestroy(handle) };
    super(sharedId ? Claim.ownToo(sharedId, disposal) : Claim.own("hipEventDestroy", handle, disposal));
    this.#site = site;
    this.#handle = handle;
  }

  /** The `hipEvent_t`, for `rosehip/hip`. */
  get handle(): bigint {
    return this.claim && this.#handle;
  }

  /** Whether the work before its latest record has finished. True if it was never recorded. */
  get isReached(): boolean {
    const code = hip.hipEventQuery(this.handle);
    if (code !== constants.hipErrorNotReady) check(code);
    return code === constants.hipSuccess;
  }

  /** Waits for the latest record as of now. */
  async synchronize(options: WaitOptions = {}): Promise<void> {
    options.signal?.throwIfAborted();
    if (!this.isReached) await waitFor(watch(this.#site, this.handle), options);
  }

  /** Both events must be timed and reached. */
  millisecondsSince(start: DeviceEvent): number {
    return outFloat((out) => hip.hipEventElapsedTime(out, start.handle, this.handle));
  }

  share(): SharedEvent {
    this.claim.isShared = true;
    return { shared: "event", id: this.claim.id!, deviceId: this.#site.id, handle: this.handle };
  }
}
