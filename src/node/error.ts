import { errorCodes, type ErrorName } from "../api/errors.ts";
import { hipGetErrorName, rosehipGetLastErrorReason } from "./calls.ts";

/** A failure of the runtime, of a kernel or of a compilation. */
export class HipError extends Error {
  override readonly name: string = "HipError";
  /** The `hipError_t` as a number. */
  readonly errno: number;

  constructor(
    /** The `hipError_t` by name, such as "hipErrorOutOfMemory". */
    readonly code: ErrorName,
    readonly reason: string,
  ) {
    super(`${code}: ${reason}`);
    this.errno = errorCodes[code];
  }
}

export class CompileError extends HipError {
  override readonly name = "CompileError";

  constructor(
    kernel: string,
    /** All that the compiler printed. */
    readonly diagnostics: string,
  ) {
    super("hipErrorInvalidSource", `cannot compile ${kernel}\n${diagnostics}`);
  }
}

/** The error for the code that this thread's latest call returned. */
export function errorFor(code: number): HipError {
  return new HipError(hipGetErrorName(code) as ErrorName, rosehipGetLastErrorReason() ?? "");
}

/** Throws unless a call of the C API succeeded. */
export function check(code: number): void {
  if (code !== errorCodes.hipSuccess) throw errorFor(code);
}

export function requireInteger(value: number, name: string, least: number, most = Number.MAX_SAFE_INTEGER): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  const Kind = typeof value === "number" ? RangeError : TypeError;
  throw new Kind(`${name} must be a whole number from ${least} to ${most}, not ${describe(value)}`);
}

/** Names a value that a caller gave, for a message. */
export function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  if (Array.isArray(value)) return `an array of ${value.length}`;
  if (typeof value !== "object" || value === null) return typeof value === "function" ? "a function" : String(value);
  return value.toString === Object.prototype.toString || ArrayBuffer.isView(value)
    ? `an object of class ${value.constructor?.name}`
    : String(value);
}
