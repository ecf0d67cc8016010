import { errorCodes, type ErrorName } from "../api/errors.ts";

/** Ends a HIP call with an error code. The message says why, and ROSEHIP_LOG prints it. */
export class HipError extends Error {
  readonly code: number;

  constructor(error: ErrorName | number, reason: string) {
    super(reason);
    this.code = typeof error === "number" ? error : errorCodes[error];
  }
}

export function invalidValue(reason: string): HipError {
  return new HipError("hipErrorInvalidValue", reason);
}

/** Refuses a null pointer. `name` is the parameter's. */
export function requirePointer(address: number, name: string): void {
  if (address === 0) throw invalidValue(`${name} is null`);
}

export function hex(value: number): string {
  return `0x${value.toString(16)}`;
}
