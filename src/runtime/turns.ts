import type { Blocking, Host } from "./engine.ts";

/** Lets one thread at a time do work that leaves the lock, such as loading a module that several need. */
export class Turns {
  private isTaken = false;

  *take<T>(host: Host, work: Blocking<T>): Blocking<T> {
    while (this.isTaken) yield* host.awaitSignal(host.signalsSoFar());
    this.isTaken = true;
    try {
      return yield* work;
    } finally {
      this.isTaken = false;
      host.signal();
    }
  }
}
