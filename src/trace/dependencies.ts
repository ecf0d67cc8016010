import type { LogRecord } from "./log.ts";

/** The arrows at a piece of work. */
export interface Arrows {
  readonly starts: number[];
  readonly ends: number[];
}

interface QueueState {
  latestWork?: number;
  /** Work on other queues that the queue has waited for since its latest work. */
  readonly awaited: Set<number>;
}

/** Joins the work before a fence's record to the work after each wait for it. Gives the arrows by work id. */
export function findDependencies(records: Iterable<LogRecord>, newArrow: () => number): Map<number, Arrows> {
  const arrows = new Map<number, Arrows>();
  const queues = new Map<number, QueueState>();
  const workBeforeFence = new Map<number, number[]>();
  const arrowsAt = (work: number): Arrows => arrows.get(work) ?? arrows.set(work, { starts: [], ends: [] }).get(work)!;

  for (const { kind, id, queue: queueId } of records) {
    if (kind === "queue") queues.set(queueId, { awaited: new Set() });
    const queue = queues.get(queueId);
    if (!queue) continue;
    if (kind === "record") {
      workBeforeFence.set(id, [...(queue.latestWork ? [queue.latestWork] : []), ...queue.awaited]);
    } else if (kind === "wait") {
      for (const work of workBeforeFence.get(id) ?? []) if (work !== queue.latestWork) queue.awaited.add(work);
    } else if (kind === "work") {
      for (const earlier of queue.awaited) {
        const arrow = newArrow();
        arrowsAt(earlier).starts.push(arrow);
        arrowsAt(id).ends.push(arrow);
      }
      queue.awaited.clear();
      queue.latestWork = id;
    }
  }
  return arrows;
}
