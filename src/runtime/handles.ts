import type { ErrorName } from "../api/errors.ts";
import { hex, HipError } from "./error.ts";

/** What the program holds in place of a pointer to one of the runtime's objects. */
export type Handle = number;

type Kind<T> = abstract new (...args: never[]) => T;

// Above every address that a program can have, so that no pointer is ever taken for a handle.
const firstHandle = 2 ** 48;
const handleSpacing = 16;

/** Every live object that has a handle. A handle is never used twice. */
export class Handles {
  readonly objects = new Map<Handle, object>();
  private next = firstHandle;

  add(object: object): Handle {
    const handle = this.next;
    this.next += handleSpacing;
    this.objects.set(handle, object);
    return handle;
  }

  find<T>(kind: Kind<T>, handle: Handle): T | undefined {
    const object = this.objects.get(handle);
    return object instanceof kind ? object : undefined;
  }

  /** `noun` names the kind in the error, as in "graph node". */
  get<T>(kind: Kind<T>, handle: Handle, noun: string, error: ErrorName = "hipErrorInvalidValue"): T {
    const object = this.objects.get(handle);
    if (object instanceof kind) return object;
    throw new HipError(error, handle === 0 ? `the ${noun} is null` : `${hex(handle)} is no live ${noun}`);
  }

  delete(handle: Handle): void {
    this.objects.delete(handle);
  }
}
